import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { hasCode } from '#contracts';
import { madeUnique, nameOfTask } from '#contracts/branch-names';
import { nameFolding } from '#git';
import type { Git } from '#git';
import { WorktreeRecords } from '#workspace';
import type { Workspace } from '#workspace';
import { makeIgnoredFolder } from './files.js';
import { rootOf } from './root.js';

/** Adds a suffix if another task has the name in another letter case. */
export async function freeNameOf(main: Git, workspace: Workspace, subject: string): Promise<string> {
  const fold = await nameFolding(main);
  const usual = nameOfTask(subject);
  const isTaken = (await new WorktreeRecords(workspace).all()).some(
    (other) => other.subject !== subject && fold(other.branch) === fold(`hookline/${usual}`),
  );
  return isTaken ? madeUnique(usual, subject) : usual;
}

/**
 * Makes an empty folder by a task's name under `worktree.root`, or a link to `target`. Other repositories may share the
 * root, so the name gets a suffix if it is in use.
 */
export async function claimName(
  workspace: Workspace,
  { name, root, target }: { name: string; root?: string; target?: string },
): Promise<string> {
  const [kind = ''] = name.split('/');
  await makeIgnoredFolder(join(rootOf(workspace, root), kind));
  const usual = join(rootOf(workspace, root), name);
  mkdirSync(dirname(usual), { recursive: true });
  for (const path of [usual, madeUnique(usual, workspace.root), madeUnique(usual, `${Date.now()}`)]) {
    try {
      if (target === undefined) mkdirSync(path);
      else if (!isLinkTo(path, target)) symlinkSync(relative(dirname(path), target), path);
      return path;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
  throw new Error(`${usual} is in the way of the task's worktree; move or delete it`);
}

export function removeLink(path: string, target: string): void {
  if (isLinkTo(path, target)) rmSync(path);
}

function isLinkTo(path: string, target: string): boolean {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
  return isLink && readlinkSync(path) === relative(dirname(path), target);
}
