import { z } from 'zod';
import { NAME, NAME_RULE, roleTypoAdvice } from '#contracts';
import { data, mapping, text, unlessTemplate } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

const target = z.string().refine((written) => {
  const [prefix = ''] = /^(task|workflow):/i.exec(written) ?? [];
  const names = prefix ? written.slice(prefix.length).trim().split('/') : [written];
  return names.length <= 2 && names.every((name) => NAME.test(name));
}, `must be task:ID, workflow:ID/ROLE, a session's id or a role: ${NAME_RULE}`);

export const postMessage = defineAction({
  type: 'post_message',
  service: 'messenger',
  repeatable: true,
  isRecorded: true,
  fields: mapping({ target: unlessTemplate(target), content: text, metadata: data.optional() }),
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
