import { LANDING_ACTION } from '#contracts';
import type { Action, InlineHook, LandingStep } from '#contracts';
import { findTask } from './board.js';
import type { Board, TaskTransition } from './board.js';

export const COMMIT_GUARD_ID = '0f6f3c1e-6d55-4c0b-9a53-7b1d2f8e4a90';

/** How long the git commands of one landing step may take, with the user's own git hooks and `worktree.setup`. */
const GIT_TIMEOUT_MS = 60 * 60_000;

/**
 * The guard that commits a task's worktree and records the commit, when `landing` is set. A task that was submitted
 * without it, such as before `landing` was set, gets it on approval.
 */
export function commitGuard(
  board: Board,
  { subject, verb, noChanges }: TaskTransition,
  target: string | undefined,
): InlineHook | undefined {
  const isDue = verb === 'submit' || (verb === 'approve' && !findTask(board, subject).isCommitted);
  if (target === undefined || !isDue) return undefined;
  const changes = verb === 'approve' ? 'optional' : noChanges ? 'none' : 'required';
  return {
    id: COMMIT_GUARD_ID,
    name: 'landing.commit',
    actions: [landingAction({ step: 'commit', target, changes })],
  };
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
