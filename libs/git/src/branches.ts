import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ifMissing } from '#contracts';
import { requireNoOperationInProgress } from './checkout-state.js';
import { GitError } from './git.js';
import type { Git } from './git.js';
import { fixedForBranch } from './settings.js';
import { clearBranchLock } from './stale-locks.js';

export function tipOf(git: Git, branch: string): Promise<string | undefined> {
  return git.commitOf(`refs/heads/${branch}`);
}

/** `filters` are options of `git for-each-ref`. */
export async function branchesOf(git: Git, ...filters: string[]): Promise<string[]> {
  const names = await git.run('for-each-ref', '--format=%(refname:lstrip=2)', ...filters, 'refs/heads');
  return names.split('\n').filter(Boolean);
}

/** How the repository's file system compares names. */
export async function nameFolding(git: Git): Promise<(name: string) => string> {
  const ignoresCase = (await git.ask('config', '--bool', 'core.ignoreCase')) === 'true';
  return (name) => (ignoresCase ? name.normalize().toLowerCase() : name);
}

/** Why no branch can have this name, if none can. git keeps branches as files, so `a` and `a/b` exclude each other. */
export async function branchClash(git: Git, branch: string): Promise<string | undefined> {
  const fold = await nameFolding(git);
  const wanted = `${fold(branch)}/`;
  const other = (await branchesOf(git)).find((name) => {
    const taken = `${fold(name)}/`;
    return name !== branch && (wanted.startsWith(taken) || taken.startsWith(wanted));
  });
  return (
    other &&
    `git cannot have a branch "${branch}" beside the branch "${other}"; rename that one with "git branch --move ${other} NEW-NAME"`
  );
}

/** Creates a branch unless it exists. Returns whether it did. */
export async function createBranch(git: Git, branch: string, start = 'HEAD'): Promise<boolean> {
  const clash = await branchClash(git, branch);
  if (clash !== undefined) throw new GitError(clash);
  if ((await tipOf(git, branch)) !== undefined) return false;
  await clearBranchLock(git, branch);
  await git.run('branch', '--no-track', '--', branch, start);
  return true;
}

/**
 * Moves a branch forward to `to`, only if it is still at `from`. Where it is checked out, that is a fast-forward,
 * which git refuses if it would touch uncommitted work. `outdated` means that someone else moved it first.
 */
export async function moveBranch(
  git: Git,
  branch: string,
  { from, to, reason }: { from: string; to: string; reason: string },
): Promise<'moved' | 'checked-out' | 'outdated'> {
  const ref = `refs/heads/${branch}`;
  const folder = await git.run('for-each-ref', '--format=%(worktreepath)', ref);
  const checkout = folder !== '' && existsSync(join(folder, '.git')) ? git.in(folder) : undefined;
  if (checkout) await requireNoOperationInProgress(checkout);
  else await refuseRebaseOf(git, ref);
  if ((await tipOf(git, branch)) !== from || (checkout && (await checkout.branch()) !== branch))
    return 'outdated';

  await clearBranchLock(git, branch);
  try {
    await (checkout
      ? checkout
          .with(fixedForBranch(branch))
          .run('merge', '--quiet', '--ff-only', '--no-overwrite-ignore', to)
      : git.run('update-ref', '-m', reason, ref, to, from));
  } catch (error) {
    if ((await tipOf(git, branch)) === from) throw error;
    if (!(await git.contains(ref, to))) return 'outdated';
  }
  if (!(await git.contains(ref, to)))
    throw new GitError(`${branch} does not hold ${to} after the merge; see whether a git hook moved it back`);
  return checkout ? 'checked-out' : 'moved';
}

/** A branch that is being rebased looks as if it were not checked out, and aborting the rebase would undo our move. */
async function refuseRebaseOf(git: Git, ref: string): Promise<void> {
  const shared = await git.sharedFolder();
  const linked = (await readdir(join(shared, 'worktrees')).catch(ifMissing)) ?? [];
  for (const own of [shared, ...linked.map((name) => join(shared, 'worktrees', name))]) {
    for (const state of ['rebase-merge', 'rebase-apply']) {
      if ((await readFile(join(own, state, 'head-name'), 'utf8').catch(ifMissing))?.trim() === ref)
        throw new GitError(`a rebase of ${ref} is in progress; finish or abort it, then retry`);
    }
  }
}
