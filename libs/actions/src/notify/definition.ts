import { mapping, text } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

export const notify = defineAction({
  type: 'notify',
  service: 'command-worker',
  repeatable: true,
  isRecorded: true,
  fields: mapping({ title: text.optional(), message: text }),
  render: ({ title = '', message }, renderer) => ({
    title: renderer.text(title).trim() || 'Hookline',
    message: renderer.text(message),
  }),
});
