import { once } from 'node:events';
import { HooklineError } from '#contracts';
import { createLog } from '#service';
import {
  currentUser,
  ensureAdminToken,
  SignInTokens,
  requireTrust,
  Settings,
  trust,
  Workspace,
} from '#workspace';
import type { Output } from '../output/output.js';
import type { ServerFlags } from './flags.js';
import type { Host } from './host.js';
import { SERVICE_NAMES, SERVICES } from './services.js';
import type { ServiceName } from './services.js';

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
  if (services.some(({ usesWorkspace }) => usesWorkspace)) requireWorkspace(workspace, flags);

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

  const store = settings.databaseUrl === undefined ? 'embedded store' : 'PostgreSQL';
  const bus = settings.natsUrl === undefined ? 'in-process bus' : 'NATS';
  // A single service's output is a log that others may read, so it has no sign-in link.
  const announcement = name
    ? { text: `${name} is ready at ${host.url}` }
    : welcome(host, `${store}, ${bus}`, settings, workspace);
  await serveUntilTold(host, output, announcement);
}

/** Runs every service as a process of its own, until this one is told to stop. */
export async function runCluster(flags: ServerFlags, output: Output): Promise<void> {
  const settings = new Settings();
  const workspace = Workspace.around(process.cwd());
  requireWorkspace(workspace, flags);
  const logFormat = output.json ? 'json' : 'text';
  const log = await createLog('hookline', settings.logLevel, logFormat);
  const { startCluster } = await import('./cluster/cluster.js');
  const host = await startCluster({ flags, settings, workspace, log, logFormat });
  await serveUntilTold(
    host,
    output,
    welcome(host, 'a process for each service, PostgreSQL, NATS', settings, workspace),
  );
}

interface StartupInfo {
  text: string;
  dashboard?: string;
}

function welcome({ url }: Host, how: string, settings: Settings, workspace: Workspace): StartupInfo {
  const dashboard = new SignInTokens(settings.adminToken ?? ensureAdminToken(workspace)).link(
    url,
    currentUser(),
  );
  return {
    text: `Hookline is ready at ${url} (${how}). Stop it with Ctrl-C.\nDashboard: ${dashboard}`,
    dashboard,
  };
}

async function serveUntilTold(host: Host, output: Output, { text, dashboard }: StartupInfo): Promise<void> {
  const told = stopSignal();
  output.result({ url: host.url, pid: process.pid, dashboard }, () => text);
  await told;
  await host.stop();
}

function requireWorkspace(workspace: Workspace, flags: ServerFlags): void {
  if (!workspace.isInitialised)
    throw new HooklineError(
      'not-found',
      `${workspace.root} has no .hookline folder; run "hookline init" there`,
    );
  if (flags.trust) trust(workspace);
  requireTrust(workspace);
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

/** The first signal removes the handlers, so a second one ends the process at once. */
async function stopSignal(): Promise<void> {
  const heard = new AbortController();
  await Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal, { signal: heard.signal })));
  heard.abort();
}
