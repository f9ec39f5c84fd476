import { z } from 'zod';
import { object, time } from './schemas.js';
import { TASK_STATUSES } from './statuses.js';

/** What the API answers about tasks and chains. */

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
  rejections: z.int().describe('Since it was last unblocked or approved.'),
  createdAt: time,
  updatedAt: time,
});
export type Task = z.infer<typeof task>;

/** What only a task's or chain's own page shows. */
const detailFields = {
  hooks: z.record(z.string(), z.array(object)).describe('Its own actions, by hook point.'),
  guarding: z
    .object({ verb: z.string(), eventId: z.string() })
    .optional()
    .describe("A transition that waits for guards, which are that event's executions."),
};

export const taskDetail = task.extend(detailFields);
export type TaskDetail = z.infer<typeof taskDetail>;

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

export const chainDetail = chain.extend({
  ...detailFields,
  tasks: z.array(task),
  waitsFor: z.array(z.string()).describe('The chains that must complete before it starts.'),
});
export type ChainDetail = z.infer<typeof chainDetail>;
