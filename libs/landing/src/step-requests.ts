import { LANDING_ACTION } from '#contracts';
import type { Action, CommitStep, InlineHook } from '#contracts';
import { findTask } from '../../tasks/src/board.js';
import type { Board, TaskTransition } from '../../tasks/src/board.js';
import type { LandingStep } from './steps.js';

export const COMMIT_GUARD_ID = '0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90';

/** How long the git commands of one landing step may take, with the user's own git hooks and `worktree.setup`. */
const GIT_TIMEOUT_MS = 60 * 60_000;

/**
 * The guard that commits a task's worktree and checks the commit, for a task that has a target. A task that was
 * submitted without it, such as before `landing` was set, gets it on approval.
 */
export function commitGuard(
  board: Board,
  { subject, verb, noChanges }: TaskTransition,
  targetInForce: string | undefined,
): InlineHook | undefined {
  const { task, isCommitted } = findTask(board, subject);
  const target = targetInForce ?? task.target;
  const isChecked = isCommitted && task.target !== undefined;
  const isDue = verb === 'submit' || (verb === 'approve' && task.status === 'in-review' && !isChecked);
  if (target === undefined || !isDue) return undefined;
  const step: CommitStep =
    verb === 'approve'
      ? { step: 'commit', target, changes: 'optional', submitted: task.commitHash }
      : { step: 'commit', target, changes: noChanges ? 'none' : 'required' };
  return { id: COMMIT_GUARD_ID, name: 'landing.commit', actions: [landingAction(step)] };
}

export function landingAction(step: LandingStep): Action {
  const commands = step.step === 'verify' ? step.verify : [];
  return {
    type: LANDING_ACTION,
    timeout: commands.reduce((sum, { timeout, retry }) => sum + timeout * (retry + 1), GIT_TIMEOUT_MS),
    retry: { attempts: 1, backoff: 0 },
    blocking: true,
    repeatable: true,
    fields: step,
  };
}
