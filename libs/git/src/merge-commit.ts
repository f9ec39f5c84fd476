import { MissingDependency } from '#contracts';
import { GitError } from './git.js';
import type { Git } from './git.js';
import { NO_PERSONAL_ATTRIBUTES } from './settings.js';

/** Merges two commits apart from any checkout, and moves no branch. So a conflict or a crash leaves nothing half done. */
export async function mergeCommit(
  git: Git,
  { ours, theirs, message }: { ours: string; theirs: string; message: string },
): Promise<{ commit: string } | { conflicts: string[] }> {
  const top = (await git.top()).with(NO_PERSONAL_ATTRIBUTES);
  const { exitCode, stdout, stderr } = await top.attempt([
    ...['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z'],
    ...[ours, theirs],
  ]);
  const [tree = '', ...conflicts] = stdout.split('\0').filter(Boolean);
  if (exitCode === 1 && tree !== '') return { conflicts };
  if (stderr.startsWith('usage:')) throw new MissingDependency('merging needs git 2.38 or later');
  if (exitCode !== 0) throw new GitError(`git merge failed: ${stderr}`);

  // `commit-tree` does not read this setting.
  const signing = (await git.ask('config', '--bool', 'commit.gpgSign')) === 'true' ? ['--gpg-sign'] : [];
  return { commit: await git.run('commit-tree', ...signing, '-p', ours, '-p', theirs, '-m', message, tree) };
}
