import { z } from 'zod';
import { nearest } from '#contracts';
import { defineAction } from '../action-definition.js';
import type { Provisions } from '../action-definition.js';
import { data, mapping, word } from '../fields.js';

export const HANDLER_EXTENSION = '.mjs';

const handler = word.pipe(
  z
    .string()
    .regex(
      /^\w[\w.-]{0,99}$/,
      'must be the name of a file in .hookline/handlers, without its folder and .mjs',
    ),
);

export const custom = defineAction({
  type: 'custom',
  service: 'command-worker',
  repeatable: false,
  isRecorded: false,
  fields: mapping({ handler, params: data.optional() }),
  render: ({ handler, params = {} }, renderer) => ({ handler, params: renderer.data(params) }),
  lacks: ({ handler }, provisions) => missingHandler(handler, provisions),
  warn: ({ handler }, provisions) => {
    const lack = missingHandler(handler, provisions);
    return lack === undefined ? undefined : { field: 'handler', message: `this action will wait: ${lack}` };
  },
});

function missingHandler(handler: string, { handlers }: Provisions): string | undefined {
  if (handlers.includes(handler)) return undefined;
  const likely = nearest(handler.replace(HANDLER_EXTENSION, ''), handlers);
  const advice =
    likely === undefined
      ? `add .hookline/handlers/${handler}${HANDLER_EXTENSION}`
      : `did you mean "${likely}"?`;
  return `there is no handler "${handler}"; ${advice}`;
}
