import { z } from 'zod';
import { attentionItem } from '../../../attention/src/api/views.js';
import {
  EXECUTION_STATUSES,
  WAIT_CODES,
  WORKFLOW_STATUSES,
  WORKFLOW_VERBS,
} from '../../../contracts/src/statuses.js';
import { GATE_TYPES } from '../../../contracts/src/workflow-template.js';
import { listener } from '../../../history/src/api/views.js';
import { task, waitingTask } from '../../../tasks/src/api/views.js';
import { object, time, version } from './schemas.js';

/**
 * What the API answers. These schemas are the source of both the types and the OpenAPI document.
 * The index exports only the types, so that a client does not load zod.
 */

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

export const workflow = z.object({
  id: z.string(),
  template: z.string(),
  templateVersion: z.string().optional(),
  requestId: z.string().optional(),
  input: z.string().optional(),
  variables: object,
  status: z.enum(WORKFLOW_STATUSES),
  stageIndex: z.int(),
  stageName: z.string(),
  chainIds: z.array(z.string()),
  lastRejection: z.string().optional().describe('Why it was sent back to the stage that it is in.'),
  createdAt: time,
  updatedAt: time,
});
export type Workflow = z.infer<typeof workflow>;

export const workflowWait = z.object({
  for: z.enum(['hooks', 'agent', 'chains', 'approval', 'retry', 'resume']),
  reason: z.string(),
  question: z
    .string()
    .optional()
    .describe('What a gate asks, if `command` is the only answer that it offers.'),
  needsPerson: z.boolean().describe('It will not pass by itself.'),
  command: z.string().optional().describe('What a person can type to move it on.'),
  executionId: z.string().optional(),
  sessionId: z.string().optional(),
});
export type WorkflowWait = z.infer<typeof workflowWait>;

export const workflowDetail = workflow.extend({
  version,
  allowed: z.array(z.enum(WORKFLOW_VERBS)).describe('The commands that it would take now from a person.'),
  sendBackTo: z
    .array(
      z.object({
        stage: z.string(),
        reworkedBy: z.enum(['agent', 'person']).optional().describe('None if the stage only runs again.'),
        isDefault: z.boolean(),
      }),
    )
    .describe('The stages that `reject` can go to.'),
  lastSessionId: z.string().optional().describe('The session of the stage agent that was started last.'),
  waiting: workflowWait.optional(),
  stages: z.array(
    z.object({
      name: z.string(),
      type: z.string().optional(),
      role: z.string().optional(),
      gate: z.looseObject({
        type: z.enum(GATE_TYPES),
        prompt: z.string().optional(),
        commands: z.array(z.string()).optional(),
      }),
      status: z.enum(['done', 'current', 'pending']),
      enteredAt: time.optional(),
      exitedAt: time.optional(),
      approval: z.object({ by: z.string().optional(), at: time }).optional(),
    }),
  ),
  instructions: z
    .string()
    .optional()
    .describe("The current stage's `initPrompt`, when no agent is given it."),
});
export type WorkflowDetail = z.infer<typeof workflowDetail>;

export const templateSummary = z.object({
  name: z.string(),
  displayName: z.string().optional(),
  description: z.string().optional(),
  version: z.string().optional(),
  stages: z.array(z.string()),
  variables: z.array(z.string()),
  needs: z
    .array(z.string())
    .describe('What a start must give: some of its variables, `input` or `requestId`.'),
  file: z.string(),
});
export type TemplateSummary = z.infer<typeof templateSummary>;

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
});
export type ExecutionDetail = z.infer<typeof executionDetail>;

export const eventProgress = z.object({
  dispatched: z.boolean().describe('The hooks have been matched, so `items` is complete.'),
  waiting: z.string().optional().describe('Why they have not been, when that needs a person.'),
  items: z.array(execution),
});
export type EventProgress = z.infer<typeof eventProgress>;

export const hookSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  enabled: z.boolean(),
  triggers: z.array(z.string()),
  when: z.record(z.string(), z.array(z.string())),
  timing: z.string(),
  actions: z.array(object),
  debounce: z.object({ key: z.string(), wait: z.int() }).optional(),
  concurrency: z.object({ key: z.string(), limit: z.int() }).optional(),
  rateLimit: z.object({ key: z.string(), limit: z.int(), per: z.int() }).optional(),
  schedule: z.object({ cron: z.string(), timezone: z.string(), missed: z.enum(['once', 'skip']) }).optional(),
  nextTimes: z.array(time).optional().describe('When its schedule is next due; none while it is disabled.'),
  file: z.string().optional().describe('None for a hook that was made through the API.'),
  index: z.int().describe('Hooks run in order of file, then of index. Those with no file come last.'),
  layout: z
    .union([
      z.object({ form: z.enum(['json', 'mapping']) }),
      z.object({ form: z.literal('item'), indent: z.int() }),
    ])
    .optional()
    .describe('How it is set out in its file: in braces, as the whole file, or after an indented dash.'),
  definition: object.describe('As it was written.'),
  version: z.int(),
  createdAt: time,
  modifiedAt: time,
  executionCount: z.int().describe('Successful runs.'),
  lastExecutedAt: time.optional().describe('When its latest run ended, well or not.'),
});
export type HookSummary = z.infer<typeof hookSummary>;

export const savedHook = hookSummary.extend({ warnings: z.array(z.string()) });
export type SavedHook = z.infer<typeof savedHook>;

export const hookChange = z.object({
  change: z.enum(['defined', 'removed', 'disabled', 'enabled']),
  time,
  user: z.string().optional(),
  version: z.int().optional(),
  switched: z.enum(['disabled', 'enabled']).optional().describe('If this version changed `enabled`.'),
  file: z.string().optional(),
  definition: object.optional(),
});
export type HookChange = z.infer<typeof hookChange>;

export const importedHook = z.object({
  index: z.int().describe('Its place among the entries, from 0.'),
  name: z.string().optional(),
  id: z.uuid().optional(),
  result: z.enum(['created', 'updated', 'unchanged', 'refused']),
  errors: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type ImportedHook = z.infer<typeof importedHook>;

export const queueStatus = z.object({
  queue: z.string(),
  workers: z.int(),
  waiting: z.int(),
  running: z.int(),
});
export type QueueStatus = z.infer<typeof queueStatus>;

export const need = z.object({
  kind: z.enum(['workflow', 'task', 'chain', 'session']),
  id: z.string(),
  stage: z.string().optional().describe('Of a workflow.'),
  verb: z
    .enum(['approve', 'advance', 'resume', 'unblock', 'start', 'release', 'answer'])
    .optional()
    .describe('The command that answers it, where one does.'),
  reason: z.string(),
});
export type Need = z.infer<typeof need>;

export const status = z.object({
  version: z.string(),
  store: z.enum(['embedded', 'postgresql']),
  bus: z.enum(['in-process', 'nats']),
  position: z.int(),
  hooks: z.int(),
  notInForce: z
    .array(z.string())
    .describe('The definition files that the checkout has otherwise than they are in force, or lacks.'),
  queues: z.array(queueStatus),
  listeners: z.array(listener),
  unsuccessful: z
    .record(z.string(), z.int())
    .describe('How many executions have ended in each bad way. A guard that refused is not counted.'),
  cost: z.number().describe("What agents have cost since the server's midnight, in US dollars."),
  costIsPartial: z.boolean(),
  needsYou: z.array(attentionItem).describe('The attention list.'),
  attention: z.array(z.string()).describe('The texts of its items about services and definition files.'),
  waitingForPerson: z
    .array(z.string())
    .describe('Its gates, blocked tasks, chains and sessions, as sentences.'),
  paused: z.boolean(),
  tasks: z
    .array(waitingTask)
    .describe('The oldest unfinished tasks of each status, with what they wait for.'),
  needs: z.array(need).describe('One for each of `waitingForPerson`, for a program to act on.'),
  unattended: z
    .array(task.extend({ sessionError: z.string().optional().describe('Why its latest session failed.') }))
    .describe('Tasks in progress or in review, with no session and no hook at work.'),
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
