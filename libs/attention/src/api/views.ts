import { z } from 'zod';
import { ATTENTION_KINDS, RUNNER_TROUBLES, TASK_VERBS } from '#contracts';
import { remedy } from '#contracts/remedy';
import { listener, queueStatus, time, workerStatus } from '#engine/api';
import { session } from '#sessions/api';
import { detailFields, task, waitingFor, waitingTask } from '#tasks/api';

/** What the API answers about the things that need a person, and the report that is built on them. */

export const attentionItem = z.object({
  id: z.string().describe('It stays the same while the cause lasts.'),
  kind: z.enum(ATTENTION_KINDS),
  subject: z.string().describe('The task, workflow, chain, hook, file or service that it is about.'),
  text: z.string().describe('What happened.'),
  since: time,
  remedy: remedy.describe('What deals with it.'),
  command: z.string().describe('What to type for that. A word in capitals is for you to replace.'),
  dismissible: z.literal(true).optional().describe('No work waits for it, so it can be dismissed.'),
  taskId: z.string().optional(),
  chainId: z.string().optional(),
  workflowId: z.string().optional(),
  sessionId: z.string().optional(),
  executionId: z.string().optional(),
  questionId: z.string().optional(),
  options: z.array(z.string()).optional().describe('The answers that a question offers.'),
});
export type AttentionItem = z.infer<typeof attentionItem>;

const cost = {
  cost: z.number().describe('In US dollars, as far as the agents have reported it.'),
  costIsPartial: z.boolean().describe('Some of the cost is not known, so it is at least `cost`.'),
};

const costShare = z.object({ name: z.string(), ...cost });
export type CostShare = z.infer<typeof costShare>;

const reportedTask = z.object({
  subject: z.string(),
  title: z.string(),
  time,
  commitHash: z.string().optional(),
  reason: z.string().optional(),
  ...cost,
});
export type ReportedTask = z.infer<typeof reportedTask>;

const landedTask = reportedTask.extend({ notes: z.array(z.string()).describe('What is worth a look.') });

const lists = {
  landed: z
    .array(landedTask)
    .describe('The tasks that landed in the period, and that their target holds now.'),
  reverted: z.array(reportedTask).describe('The tasks whose work was taken off their target.'),
  unchanged: z.array(reportedTask).describe('The tasks that were done with no commit to land.'),
  cancelled: z.array(reportedTask),
  done: z.array(reportedTask).describe('The tasks that were done where there is no `landing`.'),
  needsYou: z.array(attentionItem),
  inProgress: z.array(waitingTask).describe('The started tasks that need nobody.'),
  notStarted: z.array(waitingTask).describe('The `todo` tasks that need nobody.'),
  backlog: z.array(reportedTask).describe('The tasks that were put in the backlog in the period.'),
};

export const report = z.object({
  since: time,
  paused: z.boolean(),
  ...lists,
  counts: z
    .record(z.object(lists).keyof(), z.int())
    .describe('How many there are in all, since a long list is cut.'),
  parked: z
    .array(z.object({ runner: z.string(), cause: z.enum(RUNNER_TROUBLES), until: time, sessions: z.int() }))
    .describe('The runners that sessions wait for, with the time of the next try.'),
  ...cost,
  costs: z
    .object({ byDay: z.array(costShare), byRole: z.array(costShare), byTask: z.array(costShare) })
    .describe("Days are the server's, oldest first. Roles and tasks come dearest first."),
});
export type Report = z.infer<typeof report>;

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
  workers: z.array(workerStatus),
  listeners: z.array(listener),
  unsuccessful: z
    .record(z.string(), z.int())
    .describe('How many executions have ended in each bad way. A guard that refused is not counted.'),
  cost: z.number().describe("What agents have cost since the server's midnight, in US dollars."),
  costIsPartial: z.boolean(),
  needsYou: z.array(attentionItem).describe('The attention list.'),
  paused: z.boolean(),
  tasks: z
    .array(waitingTask)
    .describe('The oldest unfinished tasks of each status, with what they wait for.'),
});
export type Status = z.infer<typeof status>;

export const taskDetail = task.extend({
  ...detailFields,
  follows: z.string().optional().describe('The task before it in its chain, if it has no `dependsOn`.'),
  request: z.string().optional().describe('What a person asked its workflow for, with their remarks since.'),
  allowed: z
    .array(z.enum(TASK_VERBS))
    .describe('The transitions that it would take now, if their guards pass.'),
  folder: z
    .string()
    .optional()
    .describe('Its checkout while it is unfinished, as a worker last reported it.'),
  waitingFor: waitingFor.optional().describe('None once it is done, cancelled or reverted.'),
  sessions: z.array(session.omit({ prompt: true, context: true })).describe('Oldest first.'),
  cost: z.number().describe('In US dollars, as far as the agents have reported it.'),
  costIsPartial: z.boolean().describe('Some of the cost is not known, so it is at least `cost`.'),
});
export type TaskDetail = z.infer<typeof taskDetail>;
