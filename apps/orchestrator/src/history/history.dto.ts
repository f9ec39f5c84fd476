import { z } from 'zod';
import { LABEL, LABEL_RULE, LIMITS } from '#contracts';
import type { Range } from '#contracts';
import type { EventFilter } from '#store';
import { typePattern } from '../listeners/listeners.dto.js';

const label = z.string().regex(LABEL, `must be ${LABEL_RULE}`);
const time = z.iso.datetime({ offset: true }).optional();

const RANGE = {
  since: time,
  until: time,
  from: z.int().nonnegative().optional(),
  type: typePattern.optional(),
  subject: label.optional(),
};

export const replayBody = z
  .strictObject({
    listener: label.optional(),
    hook: label.optional(),
    execute: z
      .boolean()
      .optional()
      .describe('Without it, a hook is not run, and the answer lists what would.'),
    parked: z.boolean().optional().describe("Only the listener's parked events."),
    after: z
      .string()
      .regex(/^\d{1,15}-\d{1,15}$/, 'must be the "next" of an earlier answer')
      .optional(),
    ...RANGE,
  })
  .refine(
    ({ listener, hook }) => (listener === undefined) !== (hook === undefined),
    'give either "listener" or "hook"',
  )
  .refine(({ hook, parked }) => hook === undefined || !parked, 'only a listener has parked events');
export type ReplayBody = z.infer<typeof replayBody>;

export const backtestBody = z.strictObject({
  file: label
    .optional()
    .describe(
      'Its path from the root of the workspace. Without it, only hooks of the same name or id are replaced.',
    ),
  hook: label
    .optional()
    .describe('The name or id of the one hook that `content` replaces, whatever it is named there.'),
  content: z.string().describe('The text of the edited hooks file.'),
  limit: z
    .int()
    .min(0)
    .max(LIMITS.pageItems)
    .default(20)
    .describe('How many differences to show; all are counted.'),
  ...RANGE,
});
export type BacktestBody = z.infer<typeof backtestBody>;

export function filterOf({ since, until, from, type, subject }: Range): EventFilter {
  return { since, until, type, subject, after: from === undefined ? undefined : from - 1 };
}
