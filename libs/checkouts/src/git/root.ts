import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { defaultWorktreeRoot } from '#workspace';
import type { Workspace } from '#workspace';
import { WorktreeRecords } from '#workspace';
import { realPathOf } from './checkouts.js';

/** The folder under the root that holds the checkouts in which merges are tested. */
export const TEMPORARY_FOLDER = 'landing';

/** Where new worktrees are made, given `worktree.root`. */
export function rootOf(workspace: Workspace, root: string | undefined): string {
  if (root === undefined) return realPathOf(defaultWorktreeRoot(workspace));
  return realPathOf(resolve(workspace.root, root.replace(/^~(?=\/|$)/, homedir)));
}

/** The folders that `worktree.copy` never enters. */
export function ownFoldersOf(workspace: Workspace, root: string | undefined): string[] {
  const parents = ['task', 'tasks', 'session', 'workflow', TEMPORARY_FOLDER].map((name) =>
    join(rootOf(workspace, root), name),
  );
  return [workspace.dataDir, new WorktreeRecords(workspace).home, ...parents];
}
