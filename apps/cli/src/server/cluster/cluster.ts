import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HooklineError } from '#contracts';
import { logWriter } from '#engine/service';
import type { Log } from '#engine/service';
import { BIN_DIR } from '#workspace';
import type { Settings, Workspace } from '#workspace';
import type { ServerFlags } from '../flags.js';
import type { Host } from '../host.js';
import { SERVICE_NAMES } from '../services.js';
import type { ServiceName } from '../services.js';
import type { WorkspaceStore } from '../workspace-store.js';
import { Child } from './child.js';
import type { Program } from './child.js';
import { localNats } from './local-nats.js';
import { localPostgres } from './local-postgres.js';

/** The services that start first and stop last, since the others' running work needs them. */
const CORE: ServiceName[] = ['orchestrator', 'event-store', 'hook-dispatcher', 'watcher'];

export interface ClusterOptions {
  flags: ServerFlags;
  settings: Settings;
  workspace: Workspace;
  store: WorkspaceStore;
  log: Log;
  logFormat: 'json' | 'text';
}

export async function startCluster(options: ClusterOptions): Promise<Host> {
  const undo: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.reverse()) await step();
  };
  const start = (programs: Program[]): Promise<string[]> => {
    const children = programs.map((program) => new Child(program, options.log));
    undo.push(() => Promise.all(children.map((child) => child.stop())));
    return Promise.all(children.map(({ ready }) => ready));
  };

  try {
    const { urls, programs } = await startMissingServers(options, undo);
    await start(programs);
    if (options.settings.databaseUrl === undefined)
      await options.store.bringEmbeddedInto(urls.HOOKLINE_DATABASE_URL as string, options.log, true);
    const writer = await logWriter(options.logFormat);
    let onStoreLost: Program['onStoreLost'];
    const failed = new Promise<Error>((resolve) => {
      const error = new HooklineError('unavailable', 'the cluster has stopped, since its store is gone');
      onStoreLost = resolve.bind(undefined, error);
    });
    const copies = (name: ServiceName): Program[] =>
      copiesOf(name, options.flags, urls).map((program) => ({
        ...program,
        onStoreLost,
        onLine: (line) => {
          writer.write(`${line}\n`);
        },
      }));
    const [announcement = ''] = await start(CORE.flatMap(copies));
    await start(SERVICE_NAMES.filter((name) => !CORE.includes(name)).flatMap(copies));
    return { url: announcement.replace(/.* /, ''), failed, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

interface Urls {
  HOOKLINE_DATABASE_URL: string | undefined;
  HOOKLINE_NATS_URL: string | undefined;
  HOOKLINE_DATABASE_FILE?: string;
  HOOKLINE_URL?: undefined;
}

async function startMissingServers(
  { settings: { databaseUrl, natsUrl }, workspace }: ClusterOptions,
  undo: (() => unknown)[],
): Promise<{ urls: Urls; programs: Program[] }> {
  const urls = { HOOKLINE_DATABASE_URL: databaseUrl, HOOKLINE_NATS_URL: natsUrl };
  if (databaseUrl !== undefined && natsUrl !== undefined) return { urls, programs: [] };

  workspace.createDataDir();
  undo.push(await (await import('#engine/store/folder-lock')).lockFolder(workspace.dataDir));
  const folder = join(workspace.dataDir, 'cluster');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const nats = natsUrl === undefined ? await localNats(folder) : undefined;
  const postgres = databaseUrl === undefined ? await localPostgres(folder) : undefined;

  const local = {
    ...(postgres && { HOOKLINE_DATABASE_URL: postgres.url }),
    ...(nats && { HOOKLINE_NATS_URL: nats.url }),
  };
  const lines = Object.entries(local).map(([name, url]) => `export ${name}=${url}\n`);
  writeFileSync(join(folder, 'env'), lines.join(''), { mode: 0o600 });
  undo.push(() => {
    rmSync(join(folder, 'env'), { force: true });
  });
  // With the cluster's own NATS every worker is local, so a HOOKLINE_URL left in the shell must be for another server.
  return {
    urls: {
      ...urls,
      ...local,
      HOOKLINE_DATABASE_FILE: postgres?.file,
      ...(nats && { HOOKLINE_URL: undefined }),
    },
    programs: [postgres, nats].flatMap((server) => server?.program ?? []),
  };
}

function copiesOf(name: ServiceName, { scale, host, port, concurrency }: ServerFlags, urls: Urls): Program[] {
  const env = { ...process.env, ...urls, ...(!CORE.includes(name) && { HOOKLINE_DATABASE_URL: undefined }) };
  return Array.from({ length: scale?.[name] ?? 1 }, (_, copy) => {
    const given = name === 'orchestrator' && copy === 0 ? port : 0;
    const flags = [
      `--host=${host}`,
      `--concurrency=${concurrency}`,
      ...(given === undefined ? [] : [`--port=${given}`]),
    ];
    return {
      name,
      argv: [process.execPath, ...process.execArgv, join(BIN_DIR, 'hookline'), 'serve', name, ...flags],
      options: { env },
      ready: / is ready at http\S+$/,
    };
  });
}
