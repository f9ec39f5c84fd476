import { once } from 'node:events';
import { HooklineError } from '#contracts';
import { createLog } from '#service';
import { requireTrust, Settings, trust, Workspace } from '#workspace';
import type { Output } from '../output/output.js';
import { SERVICE_NAMES, SERVICES } from './services.js';
import type { ServiceName } from './services.js';

export interface ServerFlags {
  port?: number;
  host: string;
  trust?: boolean;
  concurrency: number;
}

/** Runs one service, or with none named all of them, until the process is told to stop. */
export async function runServer(
  name: ServiceName | undefined,
  flags: ServerFlags,
  output: Output,
): Promise<void> {
  const settings = new Settings();
  const workspace = Workspace.around(process.cwd());
  const { startHost } = await import('./host.js');
  const services = await Promise.all(
    (name ? [name] : SERVICE_NAMES).map(async (each) => (await SERVICES[each]()).service),
  );

  if (name)
    requireUrls(
      name,
      settings,
      services.some(({ usesStore }) => usesStore),
    );
  if (services.some(({ usesWorkspace }) => usesWorkspace)) {
    if (!workspace.isInitialised)
      throw new HooklineError(
        'not-found',
        `${workspace.root} has no .hookline folder; run "hookline init" there`,
      );
    if (flags.trust) trust(workspace);
    requireTrust(workspace);
  }

  const log = await createLog(name ?? 'hookline', settings.logLevel, name || output.json ? 'json' : 'text');
  const port = flags.port ?? (name === undefined || name === 'orchestrator' ? 'usual' : 0);
  const host = await startHost({
    services,
    settings,
    workspace,
    log,
    port,
    host: flags.host,
    concurrency: flags.concurrency,
  });

  const told = stopSignal();
  const store = settings.databaseUrl === undefined ? 'embedded store' : 'PostgreSQL';
  const bus = settings.natsUrl === undefined ? 'in-process bus' : 'NATS';
  output.result({ url: host.url, pid: process.pid }, () =>
    name
      ? `${name} is ready at ${host.url}`
      : `Hookline is ready at ${host.url} (${store}, ${bus}). Stop it with Ctrl-C.`,
  );
  await told;
  await host.stop();
}

function requireUrls(name: ServiceName, { natsUrl, databaseUrl }: Settings, usesStore: boolean): void {
  const missing = [
    ...(natsUrl ? [] : ['HOOKLINE_NATS_URL']),
    ...(databaseUrl || !usesStore ? [] : ['HOOKLINE_DATABASE_URL']),
  ];
  if (missing.length > 0) {
    throw new HooklineError(
      'invalid-request',
      `${name} needs ${missing.join(' and ')}; to run everything in one process, use "hookline up"`,
    );
  }
}

/** The handlers go with the first signal, so a second one ends the process at once. */
async function stopSignal(): Promise<void> {
  const heard = new AbortController();
  await Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal, { signal: heard.signal })));
  heard.abort();
}
