import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Git } from './git.js';

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
};
const LOCK_PATIENCE_MS = 30_000;
const MAX_NAMED = 50;

export interface Change {
  /** From the top of the checkout. That of a nested repository ends in a slash. */
  path: string;
  isStaged: boolean;
  /**
   * The path is a nested repository, or a submodule with uncommitted work, so a commit of the outer repository omits
   * its files.
   */
  isInNested: boolean;
}

/** What differs from HEAD, under some pathspecs or anywhere. */
export async function changesIn(git: Git, pathspecs: string[] = []): Promise<Change[]> {
  const lines = await git.names(
    ...[
      'status',
      '--porcelain=v2',
      '-z',
      '--untracked-files=all',
      '--ignore-submodules=none',
      '--no-renames',
    ],
    ...['--', ...pathspecs],
  );
  return lines.flatMap((line) => {
    // An untracked path, or a changed or unmerged one: its two states, a submodule's state, modes and hashes.
    const [, staged = '.', submodule = '', path] =
      /^(?:\? |(?:1 (.). (\S{4})(?: \S+){5}|u(?: \S+){9}) )(.+)$/s.exec(line) ?? [];
    if (path === undefined) return [];
    return { path, isStaged: staged !== '.', isInNested: path.endsWith('/') || /[MU]/.test(submodule) };
  });
}

/** Paths for a message. */
export function pathList(paths: string[]): string {
  const others = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return paths.slice(0, MAX_NAMED).join(', ') + others;
}

/**
 * Waits for a git that we did not start, such as a person's or an editor's. Then it refuses a checkout in which
 * someone is resolving conflicts, since staging would mark them as resolved. `whileLocked` may clear the lock.
 */
export async function requireNoOperationInProgress(
  git: Git,
  whileLocked?: () => Promise<void> | undefined,
): Promise<void> {
  const own = await git.ownFolder();
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  while (existsSync(join(own, 'index.lock'))) {
    if (Date.now() > deadline)
      throw new Error(`another git holds ${own}/index.lock; if none is running, delete that file`);
    await sleep(100, undefined, { signal: git.signal });
    await whileLocked?.();
  }
  const [, what] = Object.entries(UNFINISHED).find(([file]) => existsSync(join(own, file))) ?? [];
  if (what !== undefined)
    throw new Error(`a ${what} is in progress in ${git.cwd}; finish or abort it, then retry`);
  if ((await git.run('ls-files', '--unmerged', '--', ':/')) !== '')
    throw new Error(`there are unresolved conflicts in ${git.cwd}; resolve them, then retry`);
}
