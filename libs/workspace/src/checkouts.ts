import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { ancestors } from './ancestors.js';
import { setting } from './settings.js';
import type { Workspace } from './workspace.js';

/** In the git folder of a checkout that Hookline made, this file names the top of the user's own. */
export const ORIGIN_FILE = '.git/hookline-origin';

function worktreeAround(path: string): { top: string; main: string } | undefined {
  for (const top of ancestors(path).filter((folder) => existsSync(join(folder, '.git')))) {
    if (!statSync(join(top, '.git')).isFile()) {
      const origin = join(top, ORIGIN_FILE);
      const hasOrigin = lstatSync(origin, { throwIfNoEntry: false })?.isFile();
      return hasOrigin ? { top, main: readFileSync(origin, 'utf8') } : undefined;
    }
    const gitDir = readFileSync(join(top, '.git'), 'utf8').replace('gitdir:', '').trim();
    // A submodule has a `.git` file too, and is part of the checkout around it.
    const [, main] = /^(.+)\/\.git\/worktrees\/[^/]+$/.exec(resolve(top, gitDir)) ?? [];
    if (main && main !== top) return { top, main };
  }
  return undefined;
}

export function inMainCheckout(path: string): string | undefined {
  const worktree = worktreeAround(path);
  return worktree && join(worktree.main, relative(worktree.top, path));
}

export function rootAround({ root }: Workspace, path: string): string {
  const worktree = worktreeAround(path);
  const [inMain] = worktree
    ? [inMainCheckout(root) ?? root, root].flatMap((own) => pathUnder(worktree.main, own) ?? [])
    : [];
  return worktree && inMain !== undefined ? join(worktree.top, inMain) : root;
}

export function pathInWorkspace(workspace: Workspace, absolute: string): string {
  const existing = ancestors(absolute).find(existsSync) ?? sep;
  const real = join(realpathSync(existing), relative(existing, absolute));
  // In the sandbox the user's checkout is hidden, so only this variable says where the workspace's root is.
  const rootOf = (path: string): string => setting('CHECKOUT') ?? rootAround(workspace, path);
  const inside = [real, absolute].flatMap((path) => pathUnder(rootOf(path), path) ?? []);
  return inside[0] ?? absolute;
}

function pathUnder(folder: string, path: string): string | undefined {
  const rest = relative(folder, path);
  return rest.split(sep)[0] === '..' ? undefined : rest || '.';
}
