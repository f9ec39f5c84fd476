import { z } from 'zod';
import { EXECUTION_STATUSES, WAIT_CODES } from '#contracts';
import { object, time } from './schemas.js';

/** The schemas of answers are the source of both their types and the OpenAPI document. Clients import only the types. */

export const event = z.looseObject({
  specversion: z.literal('1.0'),
  id: z.string(),
  source: z.string(),
  type: z.string(),
  subject: z.string().optional(),
  time,
  data: object,
  position: z.int(),
  correlationid: z.string(),
  causationid: z.string().optional(),
  chaindepth: z.int(),
});

export const receipt = z.object({
  id: z.string(),
  type: z.string(),
  position: z.int(),
  duplicate: z.boolean().describe('It was stored by an earlier request.'),
});
export type Receipt = z.infer<typeof receipt>;

export const committed = { events: z.array(receipt) };
export type Committed<View> = View & { events: Receipt[] };

export const actionRun = z.object({
  type: z.string(),
  id: z.string().optional(),
  status: z.enum(EXECUTION_STATUSES),
  attempts: z.int(),
  output: object.optional(),
  error: z.string().optional(),
  skipReason: z
    .string()
    .optional()
    .describe('It was skipped: the condition of its `when` that did not hold.'),
  startedAt: time.optional(),
  completedAt: time.optional(),
});
export type ActionRun = z.infer<typeof actionRun>;

export const execution = z.object({
  executionId: z.string(),
  hookId: z.string(),
  hookName: z.string(),
  eventId: z.string(),
  eventType: z.string(),
  subject: z.string().optional(),
  correlationId: z.string(),
  chainDepth: z.int(),
  status: z.enum(EXECUTION_STATUSES),
  waiting: z.string().optional().describe('Why it is not running now.'),
  waitingCode: z.enum(WAIT_CODES).optional().describe('The kind of that reason, for programs.'),
  triggeredAt: time,
  completedAt: time.optional(),
  duration: z.int().optional().describe('Milliseconds from trigger to completion.'),
  replayOf: z.string().optional().describe('It is a replay: the past event that it was run with.'),
  isGuard: z.literal(true).optional(),
  supersededBy: z.string().optional().describe('It was debounced: the later event that took its place.'),
  rateLimitDelay: z.int().optional().describe("Milliseconds for which its hook's rate limit delayed it."),
  contextSnapshot: object,
  error: z.string().optional(),
  actions: z.array(actionRun),
});
export type Execution = z.infer<typeof execution>;

export const executionDetail = execution.extend({
  allowed: z.array(z.enum(['cancel', 'retry'])).describe('The commands that it would take now.'),
  hookHasChanged: z
    .boolean()
    .optional()
    .describe('A retry with `latest` would run other actions than one without.'),
});
export type ExecutionDetail = z.infer<typeof executionDetail>;

export const eventProgress = z.object({
  dispatched: z.boolean().describe('The hooks have been matched, so `items` is complete.'),
  waiting: z.string().optional().describe('Why they have not been, when that needs a person.'),
  items: z.array(execution),
});
export type EventProgress = z.infer<typeof eventProgress>;

export const queueStatus = z.object({
  queue: z.string(),
  workers: z.int(),
  waiting: z.int(),
  running: z.int(),
});

export const workerStatus = z.object({
  service: z.string(),
  machine: z.string(),
  pid: z.int(),
  remote: z.boolean().describe('It works in a copy of the repository.'),
  running: z
    .array(z.object({ job: z.string(), label: z.string(), subject: z.string().optional() }))
    .describe('Up to 20 of its executions and sessions.'),
});

export const problem = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string(),
});
export type Problem = z.infer<typeof problem>;

export interface Page<Item> {
  items: Item[];
  /** The `after` of the next page; null on the last. */
  next: string | null;
}

export const eventBrief = z.object({
  id: z.string(),
  position: z.int(),
  type: z.string(),
  subject: z.string().optional(),
  time,
});
export type EventBrief = z.infer<typeof eventBrief>;

export const listener = z.object({
  name: z.string(),
  types: z.array(z.string()),
  position: z.int().describe('It has dealt with every event up to this one.'),
  lag: z.int().describe('How many events it has yet to get, replayed ones included.'),
  connected: z.boolean(),
  parkedCount: z.int(),
  parked: z
    .array(eventBrief.extend({ error: z.string() }))
    .describe('The oldest events that its handler gave up on.'),
});
export type Listener = z.infer<typeof listener>;

export const rebuild = z.object({
  id: z.string(),
  status: z.enum(['running', 'done', 'failed']),
  position: z.int(),
  head: z.int(),
  error: z.string().optional(),
});
export type Rebuild = z.infer<typeof rebuild>;

export const attemptRun = z.object({
  status: z.enum(EXECUTION_STATUSES),
  worker: z.string(),
  startedAt: time,
  completedAt: time.optional(),
  output: object.optional(),
  error: z.string().optional(),
});
export type AttemptRun = z.infer<typeof attemptRun>;
