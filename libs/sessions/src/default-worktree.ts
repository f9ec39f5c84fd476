import { canEdit, roleOf } from '#contracts';
import type { Config, TaskStatus } from '#contracts';
import type { SessionStart } from './session-facts.js';

type Start = Pick<SessionStart['data'], 'role' | 'call' | 'worktree' | 'forGuard'>;

/** A session that judges work done in the user's checkout gets no worktree, where it would not find that work. */
export function needsWorktree(
  config: Config,
  start: Start,
  task?: { status?: TaskStatus; earlier: Start[] },
): boolean {
  const choiceOf = ({ role, worktree }: Start): boolean | undefined =>
    worktree ?? roleOf(config, role).worktree;
  const edits = ({ role, call }: Start): boolean => canEdit(config, role, call);
  if (!config.landing || choiceOf(start) !== undefined || !edits(start)) return false;
  const isJudge = start.forGuard === true || task?.status === 'in-review';
  return !(isJudge && task?.earlier.some((each) => choiceOf(each) === false && edits(each)));
}
