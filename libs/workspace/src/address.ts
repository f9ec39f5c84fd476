import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseJsonObject } from '#contracts';
import { ancestors } from './ancestors.js';
import { inMainCheckout } from './checkouts.js';
import { fileIdentity } from './file-identity.js';
import { replaceFile } from './replace-file.js';
import { holdsState } from './state-folders.js';
import { isWorkspace, Workspace } from './workspace.js';

interface Address {
  url: string;
  pid: number;
  folder?: string;
}

export function isCopied({ dataDir }: Workspace, { folder }: { folder?: string }): boolean {
  return folder !== undefined && folder !== fileIdentity(dataDir);
}

function addressPath({ dataDir }: Workspace): string {
  return join(dataDir, 'server.json');
}

function readAddress(workspace: Workspace): Address | undefined {
  const path = addressPath(workspace);
  const address = (existsSync(path) ? parseJsonObject(readFileSync(path, 'utf8')) : undefined) as
    | Address
    | undefined;
  return address && !isCopied(workspace, address) ? address : undefined;
}

export function publishAddress(workspace: Workspace, url: string): void {
  const published = readAddress(workspace);
  if (published?.url === url && published.folder !== undefined) return;
  workspace.createDataDir();
  const address: Address = { url, pid: process.pid, folder: fileIdentity(workspace.dataDir) };
  replaceFile(addressPath(workspace), JSON.stringify(address));
}

export function withdrawAddress(workspace: Workspace, url: string): void {
  if (readAddress(workspace)?.url === url) rmSync(addressPath(workspace), { force: true });
}

/** A linked worktree stands for the main checkout, unless the worktree has been served itself. */
export function findServer(folder: string): { workspace: Workspace; url?: string; folder?: string } {
  const root = ancestors(folder).find(isWorkspace);
  const workspace = root === undefined ? Workspace.around(folder) : new Workspace(root);
  const address = readAddress(workspace);
  const inMain = address || holdsState(workspace.stateDir) ? undefined : inMainCheckout(folder);
  const twin = inMain && ancestors(inMain).find(existsSync);
  return twin === undefined ? { workspace, url: address?.url, folder: address?.folder } : findServer(twin);
}
