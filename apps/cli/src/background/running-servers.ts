import { mkdirSync, rmSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HooklineError, ifMissing, parseJsonObject } from '#contracts';
import { identityOf } from '#engine/worker/process-list';
import { fileIdentity, isCopied, recordPath, replaceFile, sendSignal } from '#workspace';
import type { Workspace } from '#workspace';
import type { StartedBy } from '../server/flags.js';

/** Each `up` has a record of its own, since on PostgreSQL a workspace may have several. */
export interface RunningServer {
  pid: number;
  /** Tells the server from a later process with the same id, which must never be signalled. */
  identity: string;
  /** The identity of the server's data folder. */
  folder?: string;
  startedBy?: StartedBy;
  drainSeconds: number;
  url?: string;
  isStopping?: true;
}

/** How long a server may take to stop, beyond the time that it gives running actions. */
export const STOP_MARGIN_SECONDS = 60;
const POLL_MS = 100;

/** The user's own record outlasts the data folder. The record in the data folder follows a renamed repository. */
function foldersOf(workspace: Workspace): [own: string, inData: string] {
  return [recordPath(workspace, 'running'), join(workspace.dataDir, 'running')];
}

export async function recordServer(
  workspace: Workspace,
  fields: Pick<RunningServer, 'startedBy' | 'drainSeconds'>,
): Promise<(changes: Partial<RunningServer>) => void> {
  const { pid } = process;
  workspace.createDataDir();
  const [identity, folder] = [(await identityOf(pid)) as string, fileIdentity(workspace.dataDir)];
  const server: RunningServer = { pid, identity, folder, ...fields };
  const paths = foldersOf(workspace).map((each) => join(each, `${pid}.json`));
  const update = (changes: Partial<RunningServer>): void => {
    for (const path of paths) replaceFile(path, JSON.stringify(Object.assign(server, changes)));
  };
  for (const path of paths) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  update({});
  process.on('exit', () => {
    for (const path of paths) rmSync(path, { force: true });
  });
  return update;
}

export async function runningServers(workspace: Workspace): Promise<RunningServer[]> {
  const [own, inData] = foldersOf(workspace);
  const uncopied = (await liveServersIn(inData)).filter((server) => !isCopied(workspace, server));
  const servers = [...uncopied, ...(await liveServersIn(own))];
  return [...new Map(servers.map((server) => [server.pid, server])).values()];
}

async function liveServersIn(folder: string): Promise<RunningServer[]> {
  const names = (await readdir(folder).catch(ifMissing)) ?? [];
  const servers: RunningServer[] = [];
  for (const name of names.filter((each) => /^\d+\.json$/.test(each))) {
    const path = join(folder, name);
    const server = parseJsonObject((await readFile(path, 'utf8').catch(ifMissing)) ?? '') as
      | RunningServer
      | undefined;
    if (server && (await isAlive(server))) servers.push(server);
    else rmSync(path, { force: true });
  }
  return servers;
}

/** Returns only when the server's process has ended, and so has let go of its port and its data. */
export async function stopServer(server: RunningServer, { force }: { force?: boolean } = {}): Promise<void> {
  // A second SIGTERM would end the server at once.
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
