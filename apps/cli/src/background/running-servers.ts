import { mkdirSync, rmSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HooklineError, ifMissing, parseJsonObject } from '#contracts';
import { identityOf } from '#worker/process-list';
import { replaceFile, sendSignal } from '#workspace';
import type { Workspace } from '#workspace';
import type { StartedBy } from '../server/flags.js';

/** What an `up` says about itself, in a file of its own. On PostgreSQL a workspace may have several. */
export interface RunningServer {
  pid: number;
  /** Tells it from a later process with the same id, which must never be signalled. */
  identity: string;
  startedBy?: StartedBy;
  drainSeconds: number;
  /** Set once it is ready. */
  url?: string;
  isStopping?: true;
}

/** How long a server may take to stop, beyond the time that it gives running actions. */
export const STOP_MARGIN_SECONDS = 60;
const POLL_MS = 100;

function folderOf({ dataDir }: Workspace): string {
  return join(dataDir, 'running');
}

/** Records this process until it exits. Returns the function that updates the record. */
export async function recordServer(
  workspace: Workspace,
  fields: Pick<RunningServer, 'startedBy' | 'drainSeconds'>,
): Promise<(changes: Partial<RunningServer>) => void> {
  const { pid } = process;
  const server: RunningServer = { pid, identity: (await identityOf(pid)) as string, ...fields };
  const path = join(folderOf(workspace), `${pid}.json`);
  const update = (changes: Partial<RunningServer>): void => {
    replaceFile(path, JSON.stringify(Object.assign(server, changes)));
  };
  workspace.createDataDir();
  mkdirSync(folderOf(workspace), { recursive: true });
  update({});
  process.on('exit', () => {
    rmSync(path, { force: true });
  });
  return update;
}

/** Also removes the records of servers that were killed. */
export async function runningServers(workspace: Workspace): Promise<RunningServer[]> {
  const names = (await readdir(folderOf(workspace)).catch(ifMissing)) ?? [];
  const servers: RunningServer[] = [];
  for (const name of names.filter((each) => /^\d+\.json$/.test(each))) {
    const path = join(folderOf(workspace), name);
    const server = parseJsonObject((await readFile(path, 'utf8').catch(ifMissing)) ?? '') as
      | RunningServer
      | undefined;
    if (server && (await isAlive(server))) servers.push(server);
    else rmSync(path, { force: true });
  }
  return servers;
}

/** Returns when its process has ended, and so has let go of its port and its data. */
export async function stopServer(server: RunningServer, { force }: { force?: boolean } = {}): Promise<void> {
  // A second SIGTERM would end it at once.
  if (force || !server.isStopping) sendSignal(server.pid, force ? 'SIGKILL' : 'SIGTERM');
  const seconds = server.drainSeconds + STOP_MARGIN_SECONDS;
  const deadline = Date.now() + seconds * 1000;
  while (await isAlive(server)) {
    if (Date.now() > deadline)
      throw new HooklineError(
        'unavailable',
        `process ${server.pid} has not stopped in ${seconds} s; "hookline logs" may say why, and "hookline down --force" kills it`,
      );
    await sleep(POLL_MS);
  }
}

async function isAlive({ pid, identity }: RunningServer): Promise<boolean> {
  return (await identityOf(pid)) === identity;
}
