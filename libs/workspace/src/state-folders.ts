import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ancestors } from './ancestors.js';
import { fileIdentity } from './file-identity.js';
import { commonFolderOf, gitFileOf, gitFolderOf } from './git-folders.js';

export const DATA = 'data';
export const WORKTREE_RECORDS = 'worktrees/records';

/** What a data folder may have without holding anything that a server or a client needs. */
const LEFTOVERS = ['.gitignore', 'lock', 'hookline.log'];

/**
 * Nearest repository first. State is kept in git's common folder, which no clean, stash, checkout or `worktree remove`
 * touches, and which moves with the repository.
 */
export function stateFoldersInGit(root: string): string[] {
  return ancestors(root).flatMap((top) => {
    const own = gitFolderOf(top);
    if (own === undefined) return [];
    // A submodule of a linked worktree has its git folder inside the worktree's, and is removed with it.
    const common = ancestors(own).map(commonFolderOf).findLast(Boolean) ?? own;
    const checkout = isCopiedWorktree(top, own) ? top : relative(common, own);
    return join(
      common,
      'hookline',
      subfolderFor('linked', checkout),
      subfolderFor('folders', relative(top, root)),
    );
  });
}

export function holdsState(folder: string): boolean {
  const data = join(folder, DATA);
  const hasData = existsSync(data) && readdirSync(data).some((name) => !LEFTOVERS.includes(name));
  return hasData || existsSync(join(folder, WORKTREE_RECORDS));
}

/** The path becomes one name, so that no workspace's folder is inside another's. */
export function subfolderFor(kind: 'linked' | 'folders', path: string): string {
  return path === '' ? '' : join(kind, path.replace(/[%/]/g, encodeURIComponent));
}

function isCopiedWorktree(top: string, gitFolder: string): boolean {
  const original = gitFileOf(gitFolder);
  return (
    original !== undefined && existsSync(original) && fileIdentity(dirname(original)) !== fileIdentity(top)
  );
}
