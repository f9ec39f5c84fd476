import { existsSync } from 'node:fs';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ifMissing } from '#contracts';
import { GitError } from './git.js';
import { GitHooks } from './git-hooks.js';
import type { Git } from './git.js';
import type { NewCommit } from './merge-commit.js';

const MERGE_HOOKS = ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg'] as const;

export class HookRefusal extends GitError {
  constructor(
    readonly hook: string,
    readonly output: string,
  ) {
    super(`the git hook ${hook} refused the merge${output && `: ${output}`}`);
  }
}

/** Whether the user has a git hook that `git merge` runs before it commits. */
export async function hasMergeHooks(main: Git): Promise<boolean> {
  const folder = await (await GitHooks.of(main)).folder();
  // husky fills its folder "_" with a script for every hook, which does nothing unless the folder above has one too.
  const isHusky = basename(folder) === '_' && existsSync(join(folder, 'h'));
  for (const hook of MERGE_HOOKS) {
    const mode = (await stat(join(folder, hook)).catch(ifMissing))?.mode ?? 0;
    if ((mode & 0o111) !== 0 && (!isHusky || existsSync(join(folder, '..', hook)))) return true;
  }
  return false;
}

/**
 * `git merge` itself would also run the hooks that announce a commit, though this commit may never reach a branch. For
 * a squash (one parent) only the hooks on the message run. Returns the message as the hooks leave it.
 */
export async function runMergeHooks(inside: Git, { tree, parents, message }: NewCommit): Promise<string> {
  const [ours = '', theirs] = parents;
  const own = await inside.ownFolder();
  const file = join(own, 'MERGE_MSG');
  await inside.run('read-tree', '--reset', '-u', tree);
  await inside.run('update-ref', '--no-deref', 'HEAD', ours);
  await writeFile(file, `${message}\n`);
  if (theirs !== undefined) await writeFile(join(own, 'MERGE_HEAD'), `${theirs}\n`);

  const run = async (hook: (typeof MERGE_HOOKS)[number], ...args: string[]): Promise<void> => {
    const { exitCode, stderr } = await inside.attempt([
      'hook',
      'run',
      '--ignore-missing',
      hook,
      '--',
      ...args,
    ]);
    if (exitCode !== 0) throw new HookRefusal(hook, stderr);
  };
  if (theirs !== undefined) await run('pre-merge-commit');
  await run('prepare-commit-msg', file, theirs === undefined ? 'squash' : 'merge');
  await run('commit-msg', file);
  const edited = (await readFile(file, 'utf8')).trim();
  await inside.run('merge', '--quit');
  return edited;
}
