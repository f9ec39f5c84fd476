import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ifMissing, MissingDependency } from '#contracts';
import { operationInProgress } from './checkout-state.js';
import type { Tolerance } from './checkout-state.js';
import { GitError } from './git.js';
import type { Git } from './git.js';
import { fixedForBranch } from './settings.js';
import { clearBranchLock, clearRefLock } from './stale-locks.js';
import { UserSettings } from './user-settings.js';

export function tipOf(git: Git, branch: string): Promise<string | undefined> {
  return git.commitOf(`refs/heads/${branch}`);
}

export class MissingTarget extends MissingDependency {}

/** Hookline never creates a branch that work is to land on, as its name may be a mistake. */
export async function tipOfTarget(git: Git, branch: string): Promise<string> {
  const tip = await tipOf(git, branch);
  if (tip !== undefined) return tip;
  throw new MissingTarget(
    `there is no branch "${branch}" to land on; create it, or correct landing.into or the chain's metadata.branch`,
  );
}

export function branchesOf(git: Git, ...filters: string[]): Promise<string[]> {
  return git.lines('for-each-ref', '--format=%(refname:lstrip=2)', ...filters, 'refs/heads');
}

export async function nameFolding(git: Git): Promise<(name: string) => string> {
  const ignoresCase = (await UserSettings.of(git)).isOn('core.ignoreCase');
  return (name) => (ignoresCase ? name.normalize().toLowerCase() : name);
}

/** git keeps branches as files, so the names `a` and `a/b` exclude each other. */
export async function branchClash(
  git: Git,
  branch: string,
  branches?: string[],
): Promise<string | undefined> {
  const fold = await nameFolding(git);
  const wanted = `${fold(branch)}/`;
  const other = (branches ?? (await branchesOf(git))).find((name) => {
    const taken = `${fold(name)}/`;
    return name !== branch && (wanted.startsWith(taken) || taken.startsWith(wanted));
  });
  return (
    other &&
    `git cannot have a branch "${branch}" beside the branch "${other}"; rename that one with "git branch --move ${other} NEW-NAME"`
  );
}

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
 * `git` is in the main checkout.
 */
export async function moveBranch(
  git: Git,
  branch: string,
  { from, to, reason, patienceMs }: { from: string; to: string; reason: string; patienceMs?: number },
): Promise<'moved' | 'checked-out' | 'outdated'> {
  const ref = `refs/heads/${branch}`;
  const checkout = await checkoutOf(git, branch);
  const operation = await operationOn(git, branch, checkout, { patienceMs, skipsIndex: true });
  if (operation !== undefined) throw new GitError(`${operation}, then retry`);
  if ((await tipOf(git, branch)) !== from || (checkout && (await checkout.branch()) !== branch))
    return 'outdated';

  await clearBranchLock(git, branch);
  try {
    await (checkout
      ? checkout
          .with(fixedForBranch(branch))
          .withEnv({ GIT_REFLOG_ACTION: reason })
          .run('merge', '--quiet', '--ff-only', '--no-overwrite-ignore', to)
      : git.run('update-ref', '-m', reason, ref, to, from));
  } catch (error) {
    if ((await tipOf(git, branch)) === from) throw error;
    if (!(await git.contains(ref, to))) return 'outdated';
  }
  if (!(await git.contains((await tipOf(git, branch)) ?? ref, to)))
    throw new GitError(`${branch} does not hold ${to} after the merge; see whether a git hook moved it back`);
  return checkout ? 'checked-out' : 'moved';
}

/** Sets refs of Hookline's own in one transaction. A ref with no commit is deleted. */
export async function setRefs(git: Git, refs: Record<string, string | undefined>): Promise<void> {
  const updates: string[] = [];
  for (const [ref, commit] of Object.entries(refs)) {
    if ((await git.commitOf(ref)) === commit) continue;
    await clearRefLock(git, ref);
    updates.push(commit === undefined ? `delete ${ref}\n` : `update ${ref} ${commit}\n`);
  }
  if (updates.length > 0) await git.pipe({ input: updates.join('') }, 'update-ref', '--stdin');
}

export async function checkoutOf(git: Git, branch: string): Promise<Git | undefined> {
  // git does not know where the main checkout is if its git folder is elsewhere, as a submodule's is.
  if ((await git.branch()) === branch) return git.top();
  if (!existsSync(join(await git.sharedFolder(), 'worktrees'))) return undefined;
  const folder = await git.run('for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`);
  return folder !== '' && existsSync(join(folder, '.git')) ? git.in(folder) : undefined;
}

/**
 * A branch that is being rebased or bisected looks as if it were not checked out, and aborting a rebase would undo a
 * move.
 */
export async function operationOn(
  git: Git,
  branch: string,
  checkout: Git | undefined,
  tolerance?: Tolerance,
): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const shared = await git.sharedFolder();
  const linked = (await readdir(join(shared, 'worktrees')).catch(ifMissing)) ?? [];
  for (const own of [shared, ...linked.map((name) => join(shared, 'worktrees', name))]) {
    const textOf = async (file: string): Promise<string | undefined> =>
      (await readFile(join(own, file), 'utf8').catch(ifMissing))?.trim();
    if ([await textOf('rebase-merge/head-name'), await textOf('rebase-apply/head-name')].includes(ref))
      return `a rebase of ${ref} is in progress; finish or abort it`;
    if ((await textOf('BISECT_START')) === branch)
      return `a bisect of ${ref} is in progress; end it with "git bisect reset"`;
  }
  return checkout && operationInProgress(checkout, tolerance);
}
