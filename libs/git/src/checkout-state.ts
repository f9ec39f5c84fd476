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
  isUnmerged: boolean;
  /** The index's mode and object for a tracked path, as `git update-index --index-info` takes them. */
  entry?: string;
  /**
   * The path is a nested repository, or a submodule with uncommitted work, so a commit of the outer repository omits
   * its files.
   */
  isInNested: boolean;
}

export interface Status {
  /** None on a branch that has no commit yet. */
  head?: string;
  /** None if HEAD is detached. */
  branch?: string;
  hasStash: boolean;
  changes: Change[];
}

const STATUS = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--show-stash'],
  ...['--untracked-files=all', '--ignore-submodules=none', '--no-renames'],
];
const INDEX = ['ls-files', '-v', '--stage', '-z'];

/** With the changes that git does not show by itself. */
export async function wholeStatusOf(top: Git): Promise<Status & { submodules: string[] }> {
  const [index = '', status = ''] = await top.runAll(INDEX, STATUS);
  const hadHidden = await revealHiddenChanges(top, index);
  return {
    ...statusIn(hadHidden ? await top.run(...STATUS) : status),
    submodules: Array.from(index.matchAll(/(?<=^|\0). 160000 [^\t]+\t([^\0]+)/g), ([, path = '']) => path),
  };
}

function statusIn(printed: string): Status {
  const lines = printed.split('\0');
  const header = (pattern: RegExp): string | undefined =>
    lines.find((line) => pattern.test(line))?.replace(pattern, '$1');
  return {
    head: header(/^# branch\.oid ([\da-f]+)$/),
    branch: header(/^# branch\.head (?!\(detached\)$)(.+)$/),
    hasStash: header(/^# stash (\d+)$/) !== undefined,
    changes: changesAmong(lines),
  };
}

export async function changesIn(git: Git, pathspecs: string[] = []): Promise<Change[]> {
  return statusIn(await git.run(...STATUS, '--', ...pathspecs)).changes;
}

function changesAmong(lines: string[]): Change[] {
  return lines.flatMap((line) => {
    // An untracked path, or a changed or unmerged one: its two states, a submodule's state, modes and hashes.
    const [, staged = '.', submodule = '', mode, object, path] =
      /^(?:\? |(?:1 (.). (\S{4}) \S+ (\S+) \S+ \S+ (\S+)|u(?: \S+){9}) )(.+)$/s.exec(line) ?? [];
    if (path === undefined) return [];
    return {
      path,
      isStaged: staged !== '.' || line.startsWith('u'),
      isUnmerged: line.startsWith('u'),
      entry: mode && `${mode} ${object}`,
      isInNested: path.endsWith('/') || /[MU]/.test(submodule),
    };
  });
}

export function pathList(paths: string[]): string {
  const others = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return paths.slice(0, MAX_NAMED).join(', ') + others;
}

/** git does not look at a file that is marked assume-unchanged or skip-worktree. Returns whether there was one. */
export async function revealHiddenChanges(top: Git, listed?: string): Promise<boolean> {
  const marked = [...(listed ?? (await top.run(...INDEX))).matchAll(/(?<=^|\0)([a-zS]) [^\t]+\t([^\0]+)/g)];
  const tagged = (tags: RegExp): string[] =>
    marked.flatMap(([, tag = '', path = '']) => (tags.test(tag) ? path : []));
  const flags = Object.entries({
    '--no-assume-unchanged': tagged(/[a-z]/),
    // A file that is absent is outside a sparse checkout, not deleted.
    '--no-skip-worktree': tagged(/s/i).filter((path) => statIn(top, path)),
  }).filter(([, paths]) => paths.length > 0);
  for (const [flag, paths] of flags) await top.feed(paths, 'update-index', flag, '-z', '--stdin');
  return flags.length > 0;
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
  /** The caller looks for unresolved conflicts itself, or runs a git that refuses them. */
  skipsIndex?: boolean;
}

/** Staging during someone's operation would mark their conflicts as resolved. */
export async function operationInProgress(
  git: Git,
  { patienceMs = LOCK_PATIENCE_MS, whileLocked, endsMerge, skipsIndex }: Tolerance = {},
): Promise<string | undefined> {
  const own = await git.ownFolder();
  const deadline = Date.now() + patienceMs;
  while (existsSync(join(own, 'index.lock'))) {
    if (Date.now() >= deadline)
      return `another git holds ${own}/index.lock; if none is running, delete that file`;
    await sleep(100, undefined, { signal: git.signal });
    await whileLocked?.();
  }
  const [, inFile] =
    Object.entries(UNFINISHED).find(
      ([file]) => existsSync(join(own, file)) && !(endsMerge && file === 'MERGE_HEAD'),
    ) ?? [];
  const what = inFile ?? (await operationInReftable(git, own));
  if (what !== undefined) return `a ${what} is in progress in ${git.cwd}; finish or abort it`;
  if (!endsMerge && !skipsIndex && (await git.run('ls-files', '--unmerged', '--', ':/')) !== '')
    return `there are unresolved conflicts in ${git.cwd}; resolve them`;
  return undefined;
}

/** With reftable, these two are refs, and so no files. */
async function operationInReftable(git: Git, own: string): Promise<string | undefined> {
  if (!existsSync(join(own, 'reftable'))) return undefined;
  for (const ref of ['CHERRY_PICK_HEAD', 'REVERT_HEAD'] as const)
    if ((await git.ask('show-ref', '--exists', ref)) !== undefined) return UNFINISHED[ref];
  return undefined;
}

export async function requireNoOperationInProgress(git: Git, tolerance?: Tolerance): Promise<void> {
  const operation = await operationInProgress(git, tolerance);
  if (operation !== undefined) throw new Error(`${operation}, then retry`);
}
