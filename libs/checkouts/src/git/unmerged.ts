import { WORKTREE_BRANCHES } from '#contracts/branch-names';
import { branchesOf, tipOf } from '#git';
import type { Git } from '#git';
import type { WorktreeRecord } from '#workspace';
import { headLogOf } from './head-log.js';

export interface Landed {
  approved: string;
  commit: string;
}

export async function unmergedCommit(
  main: Git,
  inside: Git | undefined,
  { branch, base }: WorktreeRecord,
  landed?: Landed,
): Promise<string | undefined> {
  // A branch that the agent made in the worktree does not count as a branch that the work was merged into.
  const visited = inside ? (await headLogOf(inside)).visited : new Set<string>();
  const current = await main.branch();
  const counts = (name: string): boolean =>
    name === base || name === current || !(WORKTREE_BRANCHES.test(name) || visited.has(name));
  const isMerged = async (commit: string): Promise<boolean> =>
    (await main.commitOf(commit)) !== undefined &&
    (await branchesOf(main, '--contains', commit)).some(counts);

  for (const tip of new Set([await tipOf(main, branch), await inside?.commitOf('HEAD')])) {
    if (tip === undefined || (await isMerged(tip))) continue;
    // A squash holds the work of the approved commit, though not the commit itself.
    if (!(landed && (await main.contains(landed.approved, tip)) && (await isMerged(landed.commit))))
      return tip;
  }
  return undefined;
}
