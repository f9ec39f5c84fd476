import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from './workspace.js';

/** A file that outlasts the server, and says that `agentHooks.whenDown` is `deny` in the configuration in force. */

function markOf({ dataDir }: Workspace): string {
  return join(dataDir, 'deny-when-down');
}

export function setDenialMark(workspace: Workspace, denies: boolean): void {
  if (denies) writeFileSync(markOf(workspace), '');
  else rmSync(markOf(workspace), { force: true });
}

export function hasDenialMark(workspace: Workspace): boolean {
  return existsSync(markOf(workspace));
}
