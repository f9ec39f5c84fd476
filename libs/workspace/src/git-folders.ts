import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** These functions read git's files, since running git would slow every command. */

export function gitFolderOf(top: string): string | undefined {
  const path = join(top, '.git');
  if (!existsSync(path)) return undefined;
  const folder = statSync(path).isFile() ? pathIn(path, top) : path;
  return existsSync(join(folder, 'HEAD')) ? folder : undefined;
}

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
