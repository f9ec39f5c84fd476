import { z } from 'zod';
import type { JsonObject } from './json.js';
import { EXECUTION_STATUSES, SESSION_STATUSES, TASK_STATUSES } from './statuses.js';

/**
 * What the API answers. These schemas are the source of both the types and the OpenAPI document.
 * The index exports only the types, so that a client does not load zod.
 */

const object = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject>;
const time = z.iso.datetime();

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

export const task = z.object({
  id: z.string(),
  chainId: z.string().optional(),
  title: z.string(),
  body: z.string(),
  file: z.string().optional(),
  metadata: object,
  status: z.enum(TASK_STATUSES),
  reason: z.string().optional().describe('Given with the latest transition.'),
  lastRejection: z.string().optional().describe('The reason given with the latest rejection.'),
  createdAt: time,
  updatedAt: time,
});
export type Task = z.infer<typeof task>;

export const chain = z.object({
  id: z.string(),
  title: z.string(),
  requestId: z.string().optional(),
  metadata: object,
  status: z.enum(TASK_STATUSES),
  createdAt: time,
});
export type Chain = z.infer<typeof chain>;

export const chainDetail = chain.extend({ tasks: z.array(task) });
export type ChainDetail = z.infer<typeof chainDetail>;

/** A command answers with what it changed, and the events that it appended. */
export const committed = { events: z.array(receipt) };
export type Committed<View> = View & { events: Receipt[] };

export const actionRun = z.object({
  type: z.string(),
  id: z.string().optional(),
  status: z.enum(EXECUTION_STATUSES),
  attempts: z.int(),
  output: object.optional(),
  error: z.string().optional(),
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
  triggeredAt: time,
  completedAt: time.optional(),
  duration: z.int().optional().describe('Milliseconds from trigger to completion.'),
  contextSnapshot: object,
  error: z.string().optional(),
  actions: z.array(actionRun),
});
export type Execution = z.infer<typeof execution>;

export const eventProgress = z.object({
  dispatched: z.boolean().describe('The hooks have been matched, so `items` is complete.'),
  waiting: z.string().optional().describe('Why they have not been, when that needs a person.'),
  items: z.array(execution),
});
export type EventProgress = z.infer<typeof eventProgress>;

export const session = z.object({
  sessionId: z.string(),
  role: z.string(),
  status: z.enum(SESSION_STATUSES),
  waiting: z.string().optional().describe('Why it has not started.'),
  taskId: z.string().optional(),
  chainId: z.string().optional(),
  context: object,
  prompt: z.string().optional(),
  runner: z.string().optional(),
  output: object.optional(),
  error: z.string().optional(),
  createdAt: time,
  startedAt: time.optional(),
  completedAt: time.optional(),
});
export type Session = z.infer<typeof session>;

export const message = z.object({
  messageId: z.string(),
  target: z.string(),
  content: z.string(),
  metadata: object,
  from: z.string().optional(),
  postedAt: time,
  position: z.int(),
});
export type Message = z.infer<typeof message>;

export const hookSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  enabled: z.boolean(),
  triggers: z.array(z.string()),
  when: z.record(z.string(), z.array(z.string())),
  timing: z.string(),
  actions: z.array(object),
  file: z.string(),
  index: z.int().describe('Its place in that file. Hooks run in order of file, then of index.'),
  executionCount: z.int().describe('Successful runs.'),
  lastExecutedAt: time.optional(),
});
export type HookSummary = z.infer<typeof hookSummary>;

export const queueStatus = z.object({
  queue: z.string(),
  workers: z.int(),
  waiting: z.int(),
  running: z.int(),
});
export type QueueStatus = z.infer<typeof queueStatus>;

export const status = z.object({
  version: z.string(),
  store: z.enum(['embedded', 'postgresql']),
  bus: z.enum(['in-process', 'nats']),
  position: z.int(),
  hooks: z.int(),
  queues: z.array(queueStatus),
  unsuccessful: z.record(z.string(), z.int()).describe('How many executions have ended in each bad way.'),
  attention: z.array(z.string()).describe('What needs a person, each with what to do.'),
});
export type Status = z.infer<typeof status>;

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
  /** Pass it as `after` for the next page; null on the last. */
  next: string | null;
}
