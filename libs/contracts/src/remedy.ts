import { z } from 'zod';
import { VENDORS } from './config.js';
import { ACCESS_KINDS } from './sandbox.js';
import { TASK_VERBS, WORKFLOW_VERBS } from './statuses.js';

/** What a person can do about something that waits or has gone wrong. `commandFor` says how to type it. */
export const remedy = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('move-task'),
    id: z.string(),
    verb: z.enum(TASK_VERBS),
    commit: z.string().optional().describe('The only commit that an approval is for.'),
  }),
  z.object({ kind: z.literal('move-workflow'), id: z.string(), verb: z.enum(WORKFLOW_VERBS) }),
  z.object({
    kind: z.enum([
      'drop-dependencies',
      'start-chain',
      'add-chain',
      'show-workflow',
      'answer',
      'release-session',
      'retry-execution',
      'replay-parked',
      'open-pull-request',
      'serve',
      'dismiss',
    ]),
    id: z.string().describe('What the command takes as its argument.'),
  }),
  z.object({ kind: z.literal('sign-in'), id: z.enum(VENDORS) }),
  z.object({ kind: z.literal('allow'), access: z.object({ kind: z.enum(ACCESS_KINDS), value: z.string() }) }),
  z.object({ kind: z.enum(['resume', 'doctor', 'validate', 'accept-definitions']) }),
]);
export type Remedy = z.infer<typeof remedy>;
