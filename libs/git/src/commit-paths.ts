import { changesIn } from './checkout-state.js';
import type { Git } from './git.js';

const FROM_STDIN = ['--pathspec-from-file=-', '--pathspec-file-nul'];

export async function commitPaths(git: Git, pathspecs: string[], message: string): Promise<string[]> {
  // `git add` and `git commit` both fail on a path that matches nothing, so each is given exact names.
  const top = await git.top();
  const changed = (await changesIn(git, pathspecs)).map(({ path }) => path);
  await top.feed(changed, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin');
  const files = await stagedIn(git, pathspecs);
  if (files.length === 0) return files;
  await top.feed(files.map(literally), ...commitArguments(message), '--only', ...FROM_STDIN);
  await syncIndex(top);
  return files;
}

/** Runs the checkout's hooks. */
export async function commitStaged(top: Git, message: string): Promise<void> {
  await top.run(...commitArguments(message));
}

/** With `--only`, what a pre-commit hook stages goes into a temporary index, and the real index falls behind. */
export async function syncIndex(top: Git): Promise<void> {
  const committed = new Set(
    await top.names('diff-tree', '-r', '--root', '--no-commit-id', '--name-only', '-z', 'HEAD', '--'),
  );
  const behind = (await stagedIn(top, [])).filter((path) => committed.has(path));
  if (behind.length > 0) await top.feed(behind.map(literally), 'reset', '--quiet', ...FROM_STDIN);
}

function stagedIn(git: Git, pathspecs: string[]): Promise<string[]> {
  return git.names(
    ...['diff', '--cached', '--name-only', '--no-renames', '--ignore-submodules=none', '-z'],
    ...['--', ...pathspecs],
  );
}

/** Without `--allow-empty`, git sees no change in a submodule that is set to be ignored. */
function commitArguments(message: string): string[] {
  return ['commit', '--quiet', '--allow-empty', `--message=${message}`];
}

export function literally(path: string): string {
  return `:(literal)${path}`;
}
