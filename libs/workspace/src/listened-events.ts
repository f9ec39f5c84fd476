import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isCopied } from './address.js';
import { fileIdentity } from './file-identity.js';
import { replaceFile } from './replace-file.js';
import { setting } from './settings.js';
import type { Workspace } from './workspace.js';

/**
 * The server writes this file to spare `hookline agents hook` a request for events that no hook listens to. With no
 * such file, the command asks the server.
 */
interface Listened {
  url: string;
  pid: number;
  folder?: string;
  events: string[];
}

function pathOf({ dataDir }: Workspace): string {
  return join(dataDir, 'agent-events.json');
}

export function publishListenedEvents(workspace: Workspace, url: string, events: string[]): void {
  workspace.createDataDir();
  const listened: Listened = { url, pid: process.pid, folder: fileIdentity(workspace.dataDir), events };
  replaceFile(pathOf(workspace), JSON.stringify(listened));
}

export function withdrawListenedEvents(workspace: Workspace): void {
  rmSync(pathOf(workspace), { force: true });
}

export function isUnlistened(workspace: Workspace, type: string): boolean {
  try {
    const { url, pid, folder, events } = JSON.parse(readFileSync(pathOf(workspace), 'utf8')) as Listened;
    if (isCopied(workspace, { folder })) return false;
    // Signal 0 sends nothing, and throws if the process has ended.
    return (setting('URL') ?? url) === url && !events.includes(type) && process.kill(pid, 0);
  } catch {
    return false;
  }
}
