import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inMainCheckout } from './checkouts.js';
import { replaceFile } from './replace-file.js';
import { ancestors, DEFINITIONS_DIR, Workspace } from './workspace.js';

/** How a client in the workspace finds its server. */
interface Address {
  url: string;
  pid: number;
}

function addressPath({ dataDir }: Workspace): string {
  return join(dataDir, 'server.json');
}

function readAddress(workspace: Workspace): Address | undefined {
  const path = addressPath(workspace);
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Address) : undefined;
}

export function publishAddress(workspace: Workspace, url: string): void {
  if (readAddress(workspace)?.url === url) return;
  workspace.createDataDir();
  replaceFile(addressPath(workspace), JSON.stringify({ url, pid: process.pid } satisfies Address));
}

export function withdrawAddress(workspace: Workspace, url: string): void {
  if (readAddress(workspace)?.url === url) rmSync(addressPath(workspace), { force: true });
}

/** The workspace that a client in `folder` means, and its server if one has left an address. */
export function findServer(folder: string): { workspace: Workspace; url?: string } {
  const root = ancestors(folder).find((path) => existsSync(join(path, DEFINITIONS_DIR)));
  const workspace = root === undefined ? Workspace.around(folder) : new Workspace(root);
  const url = readAddress(workspace)?.url;
  const inMain = url === undefined ? inMainCheckout(folder) : undefined;
  const twin = inMain && ancestors(inMain).find(existsSync);
  return twin === undefined ? { workspace, url } : findServer(twin);
}
