import { join } from 'node:path';
import { GitError } from './git.js';
import type { Git } from './git.js';
import type { NewCommit } from './merge-commit.js';
import { UserSettings } from './user-settings.js';

export class HookRefusal extends GitError {
  constructor(
    readonly hook: string,
    readonly output: string,
  ) {
    super(`the git hook ${hook} refused the merge${output && `: ${output}`}`);
  }
}

export async function hooksFolderOf(main: Git): Promise<string> {
  return (await UserSettings.of(main)).path('core.hooksPath') ?? join(await main.sharedFolder(), 'hooks');
}

/**
 * `git merge` itself would also run the hooks that announce a commit, though this commit may never reach a branch. For
 * a squash (one parent) only the hooks on the message run. Returns the message as the hooks leave it.
 */
export async function runMergeHooks(inside: Git, { tree, parents, message }: NewCommit): Promise<string> {
  const [ours = '', theirs] = parents;
  const file = '.git/MERGE_MSG';
  await inside.script(
    `git read-tree --reset -u "$1"; git update-ref --no-deref HEAD "$2"; cat > ${file}
     [ -z "$3" ] || echo "$3" > .git/MERGE_HEAD`,
    [tree, ours, theirs ?? ''],
    `${message}\n`,
  );

  if (theirs !== undefined) await runHook(inside, 'pre-merge-commit');
  await runHook(inside, 'prepare-commit-msg', file, theirs === undefined ? 'squash' : 'merge');
  await runHook(inside, 'commit-msg', file);
  return (await inside.script(`cat ${file}; git merge --quit`, [])).trim();
}

/** Asks the hooks about a message, and makes no commit. */
export async function runMessageHooks(inside: Git, message: string): Promise<void> {
  const file = '.git/COMMIT_EDITMSG';
  await inside.script(`cat > ${file}`, [], `${message}\n`);
  await runHook(inside, 'prepare-commit-msg', file, 'message');
  await runHook(inside, 'commit-msg', file);
}

async function runHook(inside: Git, hook: string, ...args: string[]): Promise<void> {
  const { exitCode, stderr } = await inside.attempt(['hook', 'run', '--ignore-missing', hook, '--', ...args]);
  if (exitCode !== 0) throw new HookRefusal(hook, stderr);
}
