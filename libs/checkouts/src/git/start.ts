import { MissingDependency } from '#contracts';
import { branchClash, createBranch, GitError, tipOf, tipOfTarget } from '#git';
import type { Git } from '#git';
import { WorktreeRecords } from '#workspace';
import type { Workspace, WorktreeRecord } from '#workspace';
import type { StartingPoint } from '../starting-point.js';
import { forgetLinkedWorktree } from './linked-worktrees.js';
import { Origin } from './own-repository.js';
import { freeNameOf } from './task-place.js';

/** The branches of a task's next checkout. `start` is the commit that its base is at. */
export async function startOf(
  git: Git,
  workspace: Workspace,
  record: WorktreeRecord,
  point: StartingPoint,
): Promise<{ branch: string; base?: string; start: string; baseCommits: string[] }> {
  const head = await git.commitOf('HEAD');
  if (head === undefined) throw new MissingDependency('a worktree needs a git repository with a commit');
  const main = await git.top();
  const { target, base = target } = point;
  if (base !== undefined && (await tipOf(main, base)) === undefined) {
    const origin = target === undefined ? head : await tipOfTarget(main, target);
    await main.holding(new WorktreeRecords(workspace).lockOf(`branch ${base}`), (locked) =>
      createBranch(locked, base, origin),
    );
  }
  const { baseCommits = [] } = record;
  const start = base === undefined ? (baseCommits.at(-1) ?? head) : await tipOfTarget(main, base);

  const isFirst = record.state === 'requested' && record.base === undefined;
  const branch = isFirst ? `hookline/${await freeNameOf(main, workspace, record.subject)}` : record.branch;
  const refs = await (await Origin.of(main)).refs();
  const others = refs.flatMap((line) => /^\w+ refs\/heads\/(.+)/.exec(line)?.[1] ?? []);
  const clash = await branchClash(main, branch, others);
  if (clash !== undefined) throw new GitError(clash);
  await forgetLinkedWorktree(main, branch);
  return {
    ...{ branch, start },
    base: base ?? record.base ?? (await main.branch()),
    baseCommits: [...baseCommits.filter((each) => each !== start), start],
  };
}
