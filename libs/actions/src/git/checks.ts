import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Git } from '#git';
import { ActionFailure } from '#worker';

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};
const LOCK_PATIENCE_MS = 30_000;

/** A value must never become an option, or a revision such as `@{-1}`. */
export async function refName(git: Git, name: string): Promise<string> {
  if (
    !/^-|^(HEAD|@)$|\0/.test(name) &&
    (await git.ask('check-ref-format', `refs/heads/${name}`)) !== undefined
  )
    return name;
  throw new ActionFailure(`"${name}" cannot be the name of a branch or tag`, undefined, { permanent: true });
}

export async function currentBranch(git: Git): Promise<string> {
  const branch = await git.branch();
  if (branch === undefined) throw new Error(`no branch is checked out in ${git.cwd}`);
  return branch;
}

/**
 * Waits for a git that we did not start: a person's, an editor's, or that of a worker that died. Then it refuses a
 * checkout in which a person is resolving conflicts, since staging would mark them as resolved.
 */
export async function requireQuiet(git: Git): Promise<void> {
  const own = await git.run('rev-parse', '--absolute-git-dir');
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  while (existsSync(join(own, 'index.lock'))) {
    if (Date.now() > deadline)
      throw new Error(`another git holds ${own}/index.lock; if none is running, delete that file`);
    await sleep(100, undefined, { signal: git.signal });
  }
  const [, what] = Object.entries(UNFINISHED).find(([file]) => existsSync(join(own, file))) ?? [];
  if (what !== undefined)
    throw new Error(`a ${what} is in progress in ${git.cwd}; finish or abort it, then retry`);
  if ((await git.run('ls-files', '--unmerged', '--', ':/')) !== '')
    throw new Error(`there are unresolved conflicts in ${git.cwd}; resolve them, then retry`);
}
