import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { ancestors } from './ancestors.js';
import type { Workspace } from './workspace.js';

/** How the paths of a repository's git worktrees stand to those of its main checkout. None of this runs git. */

/** The top folder of the worktree that a path is in, and that of its main checkout. */
function worktreeAround(path: string): { top: string; main: string } | undefined {
  for (const top of ancestors(path).filter((folder) => existsSync(join(folder, '.git')))) {
    if (!statSync(join(top, '.git')).isFile()) return undefined;
    const gitDir = readFileSync(join(top, '.git'), 'utf8').replace('gitdir:', '').trim();
    // A submodule has a `.git` file too, and is part of the checkout around it.
    const [, main] = /^(.+)\/\.git\/worktrees\/[^/]+$/.exec(resolve(top, gitDir)) ?? [];
    if (main && main !== top) return { top, main };
  }
  return undefined;
}

/** For a path in a git worktree, the same path in the repository's main checkout. */
export function inMainCheckout(path: string): string | undefined {
  const worktree = worktreeAround(path);
  return worktree && join(worktree.main, relative(worktree.top, path));
}

/** The folder that stands for the workspace's root in the worktree around `path`; with no such worktree, the root. */
export function rootAround({ root }: Workspace, path: string): string {
  const worktree = worktreeAround(path);
  const own = inMainCheckout(root) ?? root;
  if (!worktree || pathUnder(worktree.main, own) === undefined) return root;
  return join(worktree.top, relative(worktree.main, own));
}

/** A file's path in the workspace, also from one of its worktrees. A file outside them keeps its absolute path. */
export function pathInWorkspace(workspace: Workspace, absolute: string): string {
  const existing = ancestors(absolute).find(existsSync) ?? sep;
  const real = join(realpathSync(existing), relative(existing, absolute));
  const inside = [real, absolute].flatMap((path) => pathUnder(rootAround(workspace, path), path) ?? []);
  return inside[0] ?? absolute;
}

function pathUnder(folder: string, path: string): string | undefined {
  const rest = relative(folder, path);
  return rest.split(sep)[0] === '..' ? undefined : rest || '.';
}
