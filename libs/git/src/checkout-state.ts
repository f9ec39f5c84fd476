import { existsSync, lstatSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '#contracts';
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
  /** Relative to the top of the checkout. A nested repository's path ends in a slash. */
  path: string;
  /** An unmerged path counts as staged. */
  isStaged: boolean;
  /**
   * The path is a nested repository, or a submodule with uncommitted work, so a commit of the outer repository omits
   * its files.
   */
  isInNested: boolean;
}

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
    return {
      path,
      isStaged: staged !== '.' || line.startsWith('u'),
      isInNested: path.endsWith('/') || /[MU]/.test(submodule),
    };
  });
}

export function pathList(paths: string[]): string {
  const others = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return paths.slice(0, MAX_NAMED).join(', ') + others;
}

/** git does not look at a file that is marked assume-unchanged or skip-worktree. */
export async function revealHiddenChanges(top: Git): Promise<void> {
  const entries = await top.names('ls-files', '-v', '-z');
  const marked = (tags: RegExp): string[] =>
    entries.flatMap((entry) => (tags.test(entry) ? entry.slice(2) : []));
  const flags = {
    '--no-assume-unchanged': marked(/^[a-z]/),
    // A file that is absent is outside a sparse checkout, not deleted.
    '--no-skip-worktree': marked(/^s/i).filter((path) => statIn(top, path)),
  };
  for (const [flag, paths] of Object.entries(flags))
    if (paths.length > 0) await top.feed(paths, 'update-index', flag, '-z', '--stdin');
}

export function statIn(top: Git, path: string): Stats | undefined {
  try {
    return lstatSync(join(top.cwd, path));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export interface Tolerance {
  /** How long to wait for the lock of a git that we did not start, such as a person's or an editor's. */
  patienceMs?: number;
  whileLocked?: () => Promise<void> | undefined;
  endsMerge?: boolean;
}

/** Staging during someone's operation would mark their conflicts as resolved. */
export async function operationInProgress(
  git: Git,
  { patienceMs = LOCK_PATIENCE_MS, whileLocked, endsMerge }: Tolerance = {},
): Promise<string | undefined> {
  const own = await git.ownFolder();
  const deadline = Date.now() + patienceMs;
  while (existsSync(join(own, 'index.lock'))) {
    if (Date.now() >= deadline)
      return `another git holds ${own}/index.lock; if none is running, delete that file`;
    await sleep(100, undefined, { signal: git.signal });
    await whileLocked?.();
  }
  const [, what] =
    Object.entries(UNFINISHED).find(
      ([file]) => existsSync(join(own, file)) && !(endsMerge && file === 'MERGE_HEAD'),
    ) ?? [];
  if (what !== undefined) return `a ${what} is in progress in ${git.cwd}; finish or abort it`;
  if (!endsMerge && (await git.run('ls-files', '--unmerged', '--', ':/')) !== '')
    return `there are unresolved conflicts in ${git.cwd}; resolve them`;
  return undefined;
}

export async function requireNoOperationInProgress(git: Git, tolerance?: Tolerance): Promise<void> {
  const operation = await operationInProgress(git, tolerance);
  if (operation !== undefined) throw new Error(`${operation}, then retry`);
}
