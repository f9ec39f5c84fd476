import { mapping, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

export const deny = defineAction({
  type: 'deny',
  service: 'messenger',
  repeatable: true,
  isRecorded: true,
  fields: mapping({ reason: word }),
  render: ({ reason }, renderer) => ({ reason: renderer.text(reason) }),
});
