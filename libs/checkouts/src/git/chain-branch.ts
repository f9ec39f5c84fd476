import { checkoutOf, clearBranchLock, commitTree, mergeTree, tipOf, tipOfTarget } from '#git';
import type { Git } from '#git';
import type { BranchOfChain } from '#contracts';
import type { Workspace } from '#workspace';
import { OwnWork } from './own-work.js';

/** The work on a chain's branch is no one task's, so no commit that a task started from is left out of it. */
export function workOfChain(git: Git, workspace: Workspace, { name, target }: BranchOfChain): OwnWork {
  return new OwnWork(git, workspace, `chain:${name}`, target);
}

/**
 * Puts a chain's branch where the history says that it is, and merges the target into it. If they conflict the branch stays
 * behind, until a task that is sent back has resolved that. A branch that a person has checked out stays as it is.
 */
export function updateChainBranch(main: Git, workspace: Workspace, branch: BranchOfChain): Promise<void> {
  const { name, target, commit } = branch;
  return main.exclusively(async (git) => {
    const [tip, base] = [await tipOf(git, name), await tipOfTarget(git, target)];
    const start = tip !== undefined && (await isSound(git, tip, branch)) ? tip : (commit ?? base);
    const next = await withTarget(git, workspace, branch, start, base);
    if (next === tip) return;
    const checkout = await checkoutOf(git, name);
    if (checkout && start === tip) return;
    if (checkout)
      throw new Error(
        `${name} must be reset, and is checked out in ${checkout.cwd}; switch to another branch there`,
      );
    await clearBranchLock(git, name);
    await git.run('update-ref', '-m', `hookline: follow ${target}`, `refs/heads/${name}`, next, tip ?? '');
  });
}

async function isSound(git: Git, tip: string, { commit, dropped }: BranchOfChain): Promise<boolean> {
  if (commit === undefined || !(await git.contains(tip, commit))) return false;
  if (dropped.length === 0) return true;
  return !(await git.lines('rev-list', `${commit}..${tip}`)).some((each) => dropped.includes(each));
}

async function withTarget(
  git: Git,
  workspace: Workspace,
  branch: BranchOfChain,
  tip: string,
  base: string,
): Promise<string> {
  if (await git.contains(tip, base)) return tip;
  const { ours } = await workOfChain(git, workspace, branch).against(base, tip);
  const { tree, conflicts } = await mergeTree(git, tip, ours);
  if (conflicts) return tip;
  return commitTree(git, {
    tree,
    parents: [tip, base],
    message: `Merge ${branch.target} into ${branch.name}`,
  });
}
