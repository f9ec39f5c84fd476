import { createHash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { hasCode, HooklineError } from '#contracts';
import type { Workspace } from './workspace.js';

export function workspaceKey({ root }: Workspace): string {
  return createHash('sha256').update(root).digest('hex').slice(0, 32);
}

/** Records are in the user's config folder, so that a repository cannot supply its own. */
export function recordPath(
  workspace: Workspace,
  name: 'trusted' | 'token' | 'service.env' | 'running',
): string {
  return join(envPaths('hookline', { suffix: '' }).config, 'workspaces', workspaceKey(workspace), name);
}

/** Writes through a hard link, so that processes which start together all read the same complete content. */
function writeOnce(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomBytes(8).toString('hex')}`;
  writeFileSync(draft, content, { mode: 0o600 });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  } finally {
    rmSync(draft);
  }
}

export function trust(workspace: Workspace): void {
  writeOnce(recordPath(workspace, 'trusted'), `${workspace.root}\n`);
}

/** Returns whether the workspace was trusted. The admin token stays, since a running server still uses it. */
export function revokeTrust(workspace: Workspace): boolean {
  const wasTrusted = isTrusted(workspace);
  rmSync(recordPath(workspace, 'trusted'), { force: true });
  return wasTrusted;
}

export function isTrusted(workspace: Workspace): boolean {
  return existsSync(recordPath(workspace, 'trusted'));
}

export function requireTrust(workspace: Workspace): void {
  if (isTrusted(workspace)) return;
  throw new HooklineError(
    'forbidden',
    `${workspace.root} is not trusted, and its hooks can run any command; read .hookline/, then run "hookline trust" or pass --trust`,
  );
}

export function savedAdminToken(workspace: Workspace): string | undefined {
  const path = recordPath(workspace, 'token');
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}

export function ensureAdminToken(workspace: Workspace): string {
  const path = recordPath(workspace, 'token');
  writeOnce(path, `hla_${randomBytes(32).toString('base64url')}\n`);
  return readFileSync(path, 'utf8').trim();
}
