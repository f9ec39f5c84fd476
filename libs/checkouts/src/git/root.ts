import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { defaultWorktreeRoot, WorktreeRecords } from '#workspace';
import type { Workspace } from '#workspace';
import { realPathOf } from './files.js';

export const SLOTS_FOLDER = 'slots';

export function rootOf(workspace: Workspace, root: string | undefined): string {
  if (workspace.remoteFolder !== undefined) return join(workspace.remoteFolder, 'worktrees');
  if (root === undefined) return realPathOf(defaultWorktreeRoot(workspace));
  return realPathOf(resolve(workspace.root, root.replace(/^~(?=\/|$)/, homedir)));
}

export function ownFoldersOf(workspace: Workspace, root: string | undefined): string[] {
  const parents = ['task', 'tasks', 'session', 'workflow', SLOTS_FOLDER].map((name) =>
    join(rootOf(workspace, root), name),
  );
  return [workspace.dataDir, new WorktreeRecords(workspace).home, ...parents];
}
