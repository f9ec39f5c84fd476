import { MissingDependency } from '#contracts';
import { GitError } from './git.js';
import type { Git } from './git.js';
import { NO_PERSONAL_ATTRIBUTES } from './settings.js';
import { UserSettings } from './user-settings.js';

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
}

/** Touches no checkout or branch, so a conflict or a crash leaves nothing half done. The tree has conflicts marked. */
export async function mergeTree(
  git: Git,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts?: string[] }> {
  const top = (await git.top()).with(NO_PERSONAL_ATTRIBUTES);
  const { exitCode, stdout, stderr } = await top.attempt([
    ...['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z'],
    ...[ours, theirs],
  ]);
  const [tree = '', ...conflicts] = stdout.split('\0').filter(Boolean);
  if (exitCode === 0) return { tree };
  // Where a file meets a folder, git adds the name of the file's side to its path.
  const paths = conflicts.map((path) => path.replace(`~${ours}`, '').replace(`~${theirs}`, ''));
  if (exitCode === 1 && tree !== '') return { tree, conflicts: paths };
  if (stderr.startsWith('usage:')) throw new MissingDependency('merging needs git 2.38 or later');
  const isShallow = (await git.run('rev-parse', '--is-shallow-repository')) === 'true';
  const advice = isShallow ? '; this clone is shallow, so run "git fetch --unshallow"' : '';
  throw new GitError(`git merge failed: ${stderr}${advice}`);
}

/** A side that lacks the file has no version. */
export type Versions = Partial<Record<'base' | 'ours' | 'theirs', { mode: string; blob: string }>>;

/** For a merge that `mergeTree` has found to conflict. */
export async function conflictingVersions(
  git: Git,
  ours: string,
  theirs: string,
): Promise<{ tree: string; files: Map<string, Versions> }> {
  const top = (await git.top()).with(NO_PERSONAL_ATTRIBUTES);
  const { stdout } = await top.attempt(['merge-tree', '--write-tree', '--no-messages', '-z', ours, theirs]);
  const [tree = '', ...entries] = stdout.split('\0');
  const files = new Map<string, Versions>();
  for (const entry of entries.filter(Boolean)) {
    const [, mode = '', blob = '', stage, named = ''] = /^(\d+) (\w+) (\d)\t(.+)$/s.exec(entry) ?? [];
    const path = named.replace(`~${ours}`, '').replace(`~${theirs}`, '');
    const side = stage === '1' ? 'base' : stage === '2' ? 'ours' : 'theirs';
    files.set(path, { ...files.get(path), [side]: { mode, blob } });
  }
  return { tree, files };
}

/** Runs no git hook. A draft is not signed. */
export async function commitTree(
  git: Git,
  { tree, parents, message }: NewCommit,
  { isDraft = false } = {},
): Promise<string> {
  // `commit-tree` does not read `commit.gpgSign`.
  const signing = !isDraft && (await UserSettings.of(git)).isOn('commit.gpgSign') ? ['--gpg-sign'] : [];
  return git.run(
    'commit-tree',
    ...signing,
    ...parents.flatMap((parent) => ['-p', parent]),
    '-m',
    message,
    tree,
  );
}
