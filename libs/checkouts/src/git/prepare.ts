import { lstat, mkdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { escapePath } from 'tinyglobby';
import { ifMissing } from '#contracts';
import { changesIn } from '#git';
import type { Git } from '#git';
import type { Prepared } from '#workspace';
import { copyMatching } from './copy.js';
import { copyUserHooks } from './user-hooks.js';

export interface Preparation {
  /** Globs, from the workspace's root. */
  copy: string[];
  ownFolders: string[];
  setup: (folder: string) => Promise<void>;
}

/** Gives a new worktree the user's git hooks and the files to copy, and runs its setup. `workspace` is at the workspace's root. */
export async function prepareCheckout(workspace: Git, path: string, how: Preparation): Promise<Prepared> {
  const [main, inside] = [await workspace.top(), workspace.in(path)];
  const prefix = relative(main.cwd, workspace.cwd);
  const folder = join(path, prefix);
  await mkdir(folder, { recursive: true });

  const own = how.ownFolders.map((each) => `!${escapePath(relative(workspace.cwd, each))}`);
  const files = await copyMatching(workspace.cwd, folder, [...how.copy, '!.git', ...own]);
  const brought = new Set([
    ...files.map((file) => join(prefix, file)),
    ...(await copyUserHooks(main, path, 'untracked')),
  ]);
  await how.setup(folder);
  // A hook manager that the setup ran has written its hooks anew, without Hookline's line.
  await copyUserHooks(main, path, 'ignored');

  const copied: Prepared['copied'] = {};
  for (const change of await changesIn(inside)) {
    const stats = brought.has(change.path) && (await lstat(join(path, change.path)).catch(ifMissing));
    if (stats) copied[change.path] = stats.mtimeMs;
  }
  const ignored = await inside.names(
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  );
  return { copied, ignored };
}
