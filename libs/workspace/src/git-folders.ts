import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** These functions read git's files, since running git would slow every command. */

/** The folder with the HEAD and index of the checkout whose top is `top`. None if `top` is not a checkout's top. */
export function gitFolderOf(top: string): string | undefined {
  const path = join(top, '.git');
  if (!existsSync(path)) return undefined;
  const folder = statSync(path).isFile() ? pathIn(path, top) : path;
  return existsSync(join(folder, 'HEAD')) ? folder : undefined;
}

/** For a linked worktree's git folder, the one that it shares with the main checkout. */
export function commonFolderOf(gitFolder: string): string | undefined {
  const path = join(gitFolder, 'commondir');
  return existsSync(path) ? pathIn(path, gitFolder) : undefined;
}

/** The `.git` file of the linked worktree that a git folder was made for. A copy of that worktree has another. */
export function gitFileOf(gitFolder: string): string | undefined {
  const path = join(gitFolder, 'gitdir');
  return existsSync(path) ? pathIn(path, gitFolder) : undefined;
}

function pathIn(file: string, base: string): string {
  return resolve(base, readFileSync(file, 'utf8').replace('gitdir:', '').trim());
}
