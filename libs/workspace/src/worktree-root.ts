import { accessSync, constants, existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import envPaths from 'env-paths';
import { ancestors } from './ancestors.js';
import { gitFolderOf } from './git-folders.js';
import { subfolderFor } from './state-folders.js';
import { workspaceKey } from './trust.js';
import type { Workspace } from './workspace.js';

/**
 * Beside the outermost checkout, so that no tool that runs in a checkout finds the worktrees. Where this user cannot
 * make that folder, they go in the user's own data folder.
 */
export function defaultWorktreeRoot(workspace: Workspace): string {
  const { root } = workspace;
  const top = ancestors(root).findLast(gitFolderOf) ?? root;
  const beside = `${top}.worktrees`;
  if (existsSync(beside) || canWriteIn(dirname(top)))
    return join(beside, subfolderFor('folders', relative(top, root)));
  const name = `${basename(root)}-${workspaceKey(workspace).slice(0, 8)}`;
  return join(envPaths('hookline', { suffix: '' }).data, 'worktrees', name);
}

export function canWriteIn(folder: string): boolean {
  if (!existsSync(folder)) return canWriteIn(dirname(folder));
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
