import { z } from 'zod';
import { CHAIN_VERBS, TASK_STATUSES, WAITING_KINDS } from '#contracts';
import { FINDING_KINDS } from '#contracts/findings';
import { remedy } from '#contracts/remedy';
import { object, time, version } from '#engine/api';

const finding = z.object({
  kind: z.enum(FINDING_KINDS),
  file: z.string().optional().describe('From the top of the repository.'),
  line: z.int().optional().describe('In the submitted file, or in the former one for what was deleted.'),
  detail: z.string(),
});

export const task = z.object({
  id: z.string(),
  chainId: z.string().optional(),
  title: z.string(),
  body: z.string(),
  file: z.string().optional(),
  metadata: object,
  status: z.enum(TASK_STATUSES),
  dependsOn: z
    .array(z.string())
    .optional()
    .describe(
      'The tasks that must be done first. Without it, a task follows the one before it in its chain.',
    ),
  priority: z.int().describe('Higher starts first. Default: 0.'),
  testsFirst: z.boolean().optional().describe('Its tests may fail until later tasks of its chain pass them.'),
  commitHash: z
    .string()
    .optional()
    .describe('The submitted commit, and once it has landed, the commit that brought it.'),
  approvedCommit: z.string().optional().describe('The submitted commit of a task that has landed.'),
  target: z.string().optional().describe('The branch that it lands on. None if it began with no `landing`.'),
  chainBranch: z
    .string()
    .optional()
    .describe("Its chain's branch, if it was approved to wait there before it lands."),
  isJoined: z.literal(true).optional().describe("Its approved commit is on its chain's branch."),
  joinedAs: z
    .array(z.string())
    .optional()
    .describe("The commits that brought its work to its chain's branch."),
  summary: z.string().optional().describe('The reason given with the latest submit.'),
  commitMessage: z
    .string()
    .optional()
    .describe("Its author's: the `message` of a submit, or else that of its first commit."),
  findings: z
    .array(finding)
    .optional()
    .describe(
      "What the rules found in its submitted commit. For some kinds, an agent's approval is not enough.",
    ),
  changedInPlace: z
    .array(z.string())
    .optional()
    .describe('The files that changed in your own checkout while its agent worked there.'),
  approvedBy: z
    .enum(['person', 'agent'])
    .optional()
    .describe('Who let it into the merge queue. A hook counts as an agent.'),
  reverts: z
    .object({
      subject: z.string(),
      approvedCommit: z.string(),
      landed: z.string().describe('The commit that brought that task.'),
      commits: z.array(z.string()).describe('The commits to undo, newest first.'),
      reason: z.string().optional(),
    })
    .optional()
    .describe('The work that this task takes out, if `revert` added it.'),
  taken: z
    .object({ from: z.enum(TASK_STATUSES), folder: z.string().optional() })
    .optional()
    .describe('A person is working on it, and no agent does. It had the status `from`.'),
  wasReverted: z.literal(true).optional().describe('Its work was taken off the target, and is not back yet.'),
  reason: z.string().optional().describe('Given with the latest transition.'),
  lastRejection: z
    .string()
    .optional()
    .describe('The reason and the comments of its latest rejection, until it is reopened or done anew.'),
  conflict: z
    .object({ target: z.string(), files: z.array(z.string()), time })
    .optional()
    .describe('It was sent back for this conflict, and so has the next turn to change these files.'),
  rejections: z.int().describe('Since it was last unblocked or approved.'),
  createdAt: time,
  updatedAt: time,
});
export type Task = z.infer<typeof task>;

export const waitingFor = z.object({
  kind: z.enum(WAITING_KINDS),
  text: z.string(),
  needsPerson: z.boolean().describe('It is held up, and will not go on by itself.'),
  remedy: remedy.optional().describe('What a person can do to move it on.'),
  command: z.string().optional().describe('What to type for that.'),
  until: time.optional().describe('When it goes on, or is tried again.'),
  executionId: z.string().optional(),
  sessionId: z.string().optional(),
  url: z.string().optional().describe('The address of its pull request.'),
});
export type WaitingFor = z.infer<typeof waitingFor>;

export const waitingTask = task.omit({ body: true }).extend({ subject: z.string(), waitingFor });
export type WaitingTask = z.infer<typeof waitingTask>;

export const planGraph = z.object({
  items: z.array(
    task.pick({ title: true, status: true, testsFirst: true }).extend({
      subject: z.string(),
      after: z
        .array(z.string())
        .describe(
          'The items that it follows: by its `dependsOn`, its place in its chain, or the `dependsOn` of its chain.',
        ),
    }),
  ),
  truncated: z.boolean().describe('There are more tasks than these.'),
});
export type PlanGraph = z.infer<typeof planGraph>;

export const detailFields = {
  version,
  hooks: z.record(z.string(), z.array(object)).describe('Its own actions, by hook point.'),
  guarding: z
    .object({ verb: z.string(), eventId: z.string() })
    .optional()
    .describe("A transition that waits for guards, which are that event's executions."),
};

export const chain = z.object({
  id: z.string(),
  title: z.string(),
  requestId: z.string().optional(),
  workflowId: z.string().optional(),
  dependsOn: z.array(z.string()),
  metadata: object,
  status: z.enum(TASK_STATUSES),
  review: z.enum(['approved', 'rejected']).optional().describe('The verdict on it since it was last done.'),
  createdAt: time,
});
export type Chain = z.infer<typeof chain>;

const chainBranch = z.object({
  name: z.string(),
  commit: z.string().describe('Its tip when a task last joined it.'),
  isFailing: z.boolean().describe('That commit failed verify.'),
  tasks: z.array(z.string()).describe('The tasks whose work is on it, and has not landed.'),
  dropped: z.array(z.string()).describe('The commits that were taken off it, as their tasks were cancelled.'),
});
export type ChainBranch = z.infer<typeof chainBranch>;

export const chainDetail = chain.extend({
  ...detailFields,
  allowed: z
    .array(z.enum(CHAIN_VERBS))
    .describe('The transitions that it would take now, if their guards pass.'),
  tasks: z.array(task),
  collected: chainBranch.optional().describe("The chain's branch, while work waits on it."),
  takesTasks: z.boolean().describe('A task can be added to it.'),
  waitsFor: z.array(z.string()).describe('The chains that must complete before it starts.'),
});
export type ChainDetail = z.infer<typeof chainDetail>;
