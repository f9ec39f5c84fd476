import { WORKTREE_BRANCHES } from '#contracts/branch-names';
import { branchesOf, tipOf } from '#git';
import type { Git } from '#git';
import type { WorktreeRecord } from '#workspace';

export interface Landed {
  approved: string;
  commit: string;
}

export async function unmergedCommit(
  main: Git,
  { branch, handed }: WorktreeRecord,
  landed?: Landed,
): Promise<string | undefined> {
  const isMerged = async (commit: string): Promise<boolean> =>
    (await branchesOf(main, '--contains', commit).catch(() => [])).some(
      (name) => !WORKTREE_BRANCHES.test(name),
    );
  const tip = await tipOf(main, branch);
  for (const commit of new Set([handed?.head, tip === handed?.commit ? undefined : tip])) {
    if (commit === undefined) continue;
    // A squash holds the work of the approved commit, though not the commit itself.
    const isLanded =
      landed && (await main.contains(landed.approved, commit)) && (await isMerged(landed.commit));
    if (!isLanded && !(await isMerged(commit))) return commit;
  }
  return undefined;
}
