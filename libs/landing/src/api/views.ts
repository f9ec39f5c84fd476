import { z } from 'zod';
import { changedFile } from '#review/api';
import { task, waitingTask } from '#tasks/api';

export const landingTask = waitingTask.extend({ target: z.string().optional() });
export type LandingTask = z.infer<typeof landingTask>;

export const revert = z.object({
  subject: z.string(),
  revert: task.describe('The task that takes the work out. Once it has landed, `subject` is `reverted`.'),
  dependents: z
    .array(task.pick({ title: true, status: true }).extend({ subject: z.string() }))
    .describe('The tasks that build on it, directly or through others. None of them is reverted with it.'),
});
export type Revert = z.infer<typeof revert>;

const diffPage = z.object({
  subject: z.string(),
  commitHash: z.string().optional().describe('None while the task has not been submitted.'),
  next: z.string().nullable().describe('Give it as `after` for the next page.'),
});

export const taskDiff = diffPage.extend({
  diff: z.string().describe('With generated files last, and secrets masked.'),
  truncated: z.boolean().describe('There is a next page.'),
});
export type TaskDiff = z.infer<typeof taskDiff>;

export const taskFiles = diffPage.extend({ items: z.array(changedFile) });
