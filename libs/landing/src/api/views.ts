import { z } from 'zod';
import { waitingTask } from '#tasks/api';

export const landingTask = waitingTask.extend({ target: z.string().optional() });
export type LandingTask = z.infer<typeof landingTask>;

export const taskDiff = z.object({
  subject: z.string(),
  commitHash: z.string().optional().describe('None while the task has not been submitted.'),
  diff: z.string(),
  truncated: z.boolean(),
});
export type TaskDiff = z.infer<typeof taskDiff>;
