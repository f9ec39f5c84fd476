import { roleTypoAdvice } from '#contracts';
import { defineAction } from '../action-definition.js';
import { data, mapping, name, text, unlessTemplate } from '../fields.js';

export const postMessage = defineAction({
  type: 'post_message',
  service: 'messenger',
  repeatable: true,
  isRecorded: true,
  fields: mapping({ target: unlessTemplate(name), content: text, metadata: data.optional() }),
  render: ({ target, content, metadata = {} }, renderer) => ({
    target: renderer.exact(target),
    content: renderer.text(content),
    metadata: renderer.data(metadata),
  }),
  warn: ({ target }, { config }) => {
    const typo = roleTypoAdvice(config, target);
    return typo === undefined ? undefined : { field: 'target', message: typo };
  },
});
