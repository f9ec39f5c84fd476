import type { Git } from '#git';
import type { Handed, Workspace } from '#workspace';
import type { StartingPoint } from '../starting-point.js';
import { updateChainBranch } from './chain-branch.js';
import { startOf } from './start.js';
import { TaskBranch } from './task-branch.js';
import { Worktree } from './worktree.js';

/** What a checkout on another machine goes on from. */
export interface SharedWork {
  branch: string;
  base?: string;
  baseCommits: string[];
  handed: Handed;
  made: string[];
  /** A commit that a person has put on the branch, and that the agent must be able to merge. */
  foreign?: string;
}

/** In the user's repository: the task's latest work, which is its starting point if it has none. Makes no checkout. */
export async function shareWork(
  git: Git,
  workspace: Workspace,
  subject: string,
  point: StartingPoint,
): Promise<SharedWork> {
  const worktree = new Worktree(workspace, subject);
  if (worktree.problem !== undefined && point.collected)
    await updateChainBranch(git, workspace, point.collected);
  return worktree.locked(git, async (locked) => {
    const taskBranch = async (): Promise<TaskBranch> => new TaskBranch(await locked.top(), worktree);
    let handed: Handed;
    if (worktree.problem === undefined) {
      handed = await worktree.withWork(locked, (work) => work.handOver());
    } else {
      const { start, ...branches } = await startOf(locked, workspace, worktree.record, point);
      await worktree.save({ ...branches, state: 'elsewhere', failure: undefined, kept: undefined });
      handed = (await (await taskBranch()).lastWork()) ?? { commit: start, head: start };
      await (await taskBranch()).record(handed, { base: start });
    }
    const { branch, base, baseCommits = [], made = [] } = worktree.record;
    return { branch, base, baseCommits, handed, made, foreign: await (await taskBranch()).foreignTip() };
  });
}

/**
 * Makes another machine's handover the task's latest. A checkout that has the same files only moves its HEAD, and any
 * other is made again at its next use. One that `isInUse` keeps files of its own, and then this returns false.
 * The caller holds the worktree's lock.
 */
export async function adoptWork(
  git: Git,
  worktree: Worktree,
  { handed, made }: Pick<SharedWork, 'handed' | 'made'>,
  { isInUse = false } = {},
): Promise<boolean> {
  const main = await git.top();
  const hasCheckout = worktree.problem === undefined;
  const isCurrent =
    hasCheckout &&
    (await worktree.withWork(git, async (work) => {
      const own = await work.handOver();
      const trees = await main.lines('rev-parse', `${own.commit}^{tree}`, `${handed.commit}^{tree}`);
      if (trees[0] !== trees[1] || (handed.merging !== undefined && own.commit !== handed.commit))
        return false;
      const move = 'git symbolic-ref HEAD "refs/heads/$1"; git reset --quiet "$2"';
      if (own.commit !== handed.commit) await work.inside.script(move, [worktree.branch, handed.head]);
      return true;
    }));
  if (!isCurrent && hasCheckout && isInUse) return false;
  // The state comes first, or after a crash the old files would be handed over again.
  if (!isCurrent) await worktree.save({ state: 'elsewhere', failure: undefined, kept: undefined });
  await new TaskBranch(main, worktree).record(handed, { made });
  return true;
}
