import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { defaultWorktreeRoot } from '#workspace';
import type { Workspace } from '#workspace';
import { WorktreeRecords } from '#workspace';
import { realPathOf } from './checkouts.js';

export const TEMPORARY_FOLDER = 'landing';

export function rootOf(workspace: Workspace, root: string | undefined): string {
  if (root === undefined) return realPathOf(defaultWorktreeRoot(workspace));
  return realPathOf(resolve(workspace.root, root.replace(/^~(?=\/|$)/, homedir)));
}

export function ownFoldersOf(workspace: Workspace, root: string | undefined): string[] {
  const parents = ['task', 'tasks', 'session', 'workflow', TEMPORARY_FOLDER].map((name) =>
    join(rootOf(workspace, root), name),
  );
  return [workspace.dataDir, new WorktreeRecords(workspace).home, ...parents];
}
