import { Worktree } from '#checkouts/git';
import { hasWorktree } from '#checkouts/worker';
import type { SessionFields } from '#contracts';
import { tasklessOwner } from '#contracts/checkout-owners';
import type { Attempt } from '#engine/worker';
import type { Task } from '#tasks/api';

/**
 * The worktree is requested before anything can fail, so that the task's hooks know of it. A session makes the worktree
 * itself and never waits for a queued session, which may need its slot.
 */
export async function sessionWorktree(
  { task: subject, sessionId, workflowId, wantsWorktree, worktree: settings }: SessionFields,
  task: Task | undefined,
  attempt: Attempt,
): Promise<Worktree | undefined> {
  const worktree = new Worktree(attempt.workspace, subject ?? tasklessOwner({ sessionId, workflowId }));
  if (worktree.hasRecord) return worktree;
  if (subject === undefined) return wantsWorktree ? worktree : undefined;
  // The worktree of a finished task has been removed, and only a session that wants one makes it again.
  const isFinished = task?.status === 'done' || task?.status === 'cancelled';
  if (!wantsWorktree && (isFinished || !(await hasWorktree(worktree, settings.areInUse, attempt))))
    return undefined;
  await worktree.request(attempt.signal);
  return worktree;
}
