import { z } from 'zod';
import { EXECUTION_STATUSES } from '#contracts';
import { eventBrief, object, time } from '#engine/api';

export const replay = z.object({
  items: z.array(
    eventBrief.extend({
      requestId: z.string().optional().describe('The event whose execution is the replay.'),
      refusal: z.string().optional().describe('Why the hook is not run for this event.'),
    }),
  ),
  next: z.string().nullable().describe('Send it as `after` to go on; a page may be empty before the last.'),
});
export type Replay = z.infer<typeof replay>;

export const why = z.object({
  event: eventBrief,
  note: z.string().optional().describe('What holds for all of its hooks.'),
  hooks: z.array(
    z.object({
      hookId: z.string(),
      hookName: z.string(),
      ran: z.boolean(),
      verdict: z.enum([
        'ran',
        'waiting',
        'unmatched',
        'disabled',
        'debounced',
        'limited',
        'missed',
        'cancelled',
        'guard',
        'undefined',
        'pruned',
      ]),
      reason: z.string(),
      condition: z
        .object({ variable: z.string(), expected: z.array(z.string()), actual: z.unknown().optional() })
        .optional(),
      executionId: z.string().optional(),
      status: z.enum(EXECUTION_STATUSES).optional(),
    }),
  ),
});
export type Why = z.infer<typeof why>;

export const traceNode = z.object({
  kind: z.enum(['event', 'execution', 'session']),
  id: z.string(),
  parentId: z.string().optional(),
  depth: z.int(),
  name: z.string().describe("The event's type, the hook's name, or the session's role."),
  subject: z.string().optional(),
  user: z.string().optional(),
  time,
  status: z.string().optional(),
  error: z.string().optional(),
  note: z.string().optional().describe('A late schedule, a delay by a rate limit, or skipped actions.'),
  duration: z.int().optional(),
  costUsd: z.number().optional(),
  atLeast: z.literal(true).optional().describe("Some or all of the session's cost is not known."),
  asked: z.literal(true).optional().describe('The trace is of this one.'),
});
export type TraceNode = z.infer<typeof traceNode>;

export const trace = z.object({
  items: z.array(traceNode).describe('Depth first, each after its parent.'),
  pruned: z.int().optional().describe('How many executions of its roots were pruned, and are not shown.'),
  costUsd: z.number().optional().describe('Of the sessions whose CLIs reported one.'),
  atLeast: z.literal(true).optional().describe("Some session's cost is not known, or not all of it."),
});
export type Trace = z.infer<typeof trace>;

const counts = { gained: z.int(), lost: z.int(), changed: z.int(), unchanged: z.int() };

export const difference = z.object({
  change: z.enum(['gained', 'lost', 'changed']),
  hookName: z.string(),
  event: eventBrief.describe('Its position is 0 for a time at which an edited schedule would have been due.'),
  before: z.array(object).optional().describe('The rendered actions.'),
  after: z.array(object).optional(),
  settingsBefore: object
    .optional()
    .describe("The hook's settings, such as `debounce`, that are not the default."),
  settingsAfter: object.optional(),
});
export type Difference = z.infer<typeof difference>;

export const backtest = z.object({
  replaces: z.array(z.string()).describe('The files whose hooks it was compared with.'),
  events: z.int().describe('How many events could have triggered a hook of either side.'),
  ...counts,
  hooks: z.array(z.object({ hookName: z.string(), ...counts })),
  differences: z.array(difference).describe('The first ones, up to `limit`.'),
  note: z.string(),
});
export type Backtest = z.infer<typeof backtest>;

export const change = eventBrief.omit({ subject: true }).extend({
  user: z.string().optional(),
  reason: z.string().optional().describe("Also the text of a question of a task's agent, or of its answer."),
  question: z.string().optional().describe('That an answer is to.'),
  sessionId: z.string().optional().describe('The session that made it.'),
  commitHash: z.string().optional().describe("The task's commit after it."),
  rejectionLimit: z
    .int()
    .optional()
    .describe('Of a `task:blocked` that is the rejection which reached this limit.'),
  stage: z.string().optional().describe('The stage that a workflow was in.'),
  to: z.string().optional().describe('The stage that a workflow was sent back to.'),
  discarded: z.boolean().optional().describe('Of `workflow:cancelled`.'),
});
export type Change = z.infer<typeof change>;

const tally = z.object({
  counts: z.partialRecord(z.enum(EXECUTION_STATUSES), z.int()),
  p50: z.int().optional().describe('Milliseconds from trigger to completion, of those that ran to an end.'),
  p95: z.int().optional(),
});
export type Tally = z.infer<typeof tally>;

export const statistics = tally.extend({
  step: z.int().describe('How many milliseconds each period lasts.'),
  periods: z
    .array(tally.extend({ start: time }))
    .describe('Oldest first, by when executions were triggered.'),
  hooks: z.array(z.object({ hookId: z.string(), counts: tally.shape.counts })),
});
export type Statistics = z.infer<typeof statistics>;
