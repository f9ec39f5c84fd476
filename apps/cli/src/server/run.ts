import { once } from 'node:events';
import { HooklineError, messageOf } from '#contracts';
import { createLog, throttled } from '#engine/service';
import type { Log, Service } from '#engine/service';
import { Settings, VERSION, Workspace } from '#workspace';
import { LogFile } from '../background/log-file.js';
import { recordServer } from '../background/running-servers.js';
import type { Output } from '../output/output.js';
import type { ServerFlags } from './flags.js';
import type { Host } from './host.js';
import { withStateMoved } from './move-state.js';
import { requireWorkspace } from './require-workspace.js';
import { SERVICE_NAMES, SERVICES } from './services.js';
import type { ServiceName } from './services.js';
import { welcome } from './welcome.js';
import { WorkspaceStore } from './workspace-store.js';

const ROTATION_CHECK_MS = 2000;

export async function serve(name: ServiceName, flags: ServerFlags, output: Output): Promise<void> {
  const settings = new Settings({ isRemote: flags.remote });
  const { startHost } = await import('./host.js');
  const log = await createLog(name, settings.logLevel, 'json');
  const { service, workspace } = flags.remote
    ? await (await import('./remote.js')).openRemote(name, settings, log)
    : await openLocal(name, settings, flags);
  const port = flags.port ?? (name === 'orchestrator' ? 'usual' : 0);
  const host = await startHost({ ...flags, services: [service], settings, workspace, log, port });
  const told = stopSignal();
  // A cluster's own PostgreSQL has another URL at each start, and is recorded by `up`.
  if (name === 'orchestrator' && workspace.isInitialised && settings.databaseFile === undefined) {
    const store = new WorkspaceStore(workspace, settings);
    tryWrite(throttled(log), 'record which store it uses', store.record.bind(store));
  }
  // A single service's output is a log that others may read, so it has no sign-in link.
  output.result({ url: host.url, pid: process.pid }, () => `${name} is ready at ${host.url}`);
  await told;
  await host.stop();
}

async function openLocal(
  name: ServiceName,
  settings: Settings,
  flags: ServerFlags,
): Promise<{ service: Service; workspace: Workspace }> {
  const found = Workspace.around(process.cwd());
  const { service } = await SERVICES[name]();
  requireUrls(name, settings, service.usesStore);
  if (service.usesWorkspace) requireWorkspace(found, flags);
  return { service, workspace: await withStateMoved(found) };
}

export async function up(flags: ServerFlags, output: Output): Promise<void> {
  const { startedBy } = flags;
  const settings = new Settings();
  const found = Workspace.around(process.cwd());
  const logFormat = startedBy || output.json ? 'json' : 'text';
  const log = await createLog('hookline', settings.logLevel, logFormat);
  // A terminal shows by itself when the server starts and stops.
  const note = (message: string): void => {
    if (startedBy) log.info({}, message);
  };
  note(`Hookline ${VERSION} is starting as process ${process.pid}`);
  const workspace = await withStateMoved(found);
  if (startedBy) keepRotated(new LogFile(workspace), log);
  requireWorkspace(workspace, flags);
  const store = new WorkspaceStore(workspace, settings, flags.cluster);
  store.checkForServer(log);

  const record = await recordServer(workspace, { startedBy, drainSeconds: settings.drainSeconds });
  if (settings.databaseUrl !== undefined) await store.bringEmbeddedInto(settings.databaseUrl, log);
  const host = flags.cluster
    ? await (
        await import('./cluster/cluster.js')
      ).startCluster({ flags, settings, workspace, store, log, logFormat })
    : await startAll(flags, settings, workspace, log);
  store.record();
  const { url } = host;
  const told = stopSignal();
  note(`Hookline is ready at ${url}`);
  if (!startedBy) {
    const { text, dashboard } = welcome(url, flags, settings, workspace, 'Stop it with Ctrl-C.');
    output.result({ url, pid: process.pid, dashboard }, () => text);
  }
  record({ url });

  const failure = await Promise.race([told, ...(host.failed ? [host.failed] : [])]);
  note(`stopping; running actions get ${settings.drainSeconds} s to finish`);
  tryWrite(throttled(log), 'record that it is stopping', record.bind(undefined, { isStopping: true }));
  await host.stop();
  note('Hookline has stopped');
  if (failure) throw failure;
}

async function startAll(
  flags: ServerFlags,
  settings: Settings,
  workspace: Workspace,
  log: Log,
): Promise<Host> {
  const { startHost } = await import('./host.js');
  const services = await Promise.all(SERVICE_NAMES.map(async (name) => (await SERVICES[name]()).service));
  return startHost({ ...flags, services, settings, workspace, log, port: flags.port ?? 'usual' });
}

/** The log is also rotated at once, or a service that fails at each start would never rotate it. */
function keepRotated(file: LogFile, log: Log): void {
  const warn = throttled(log);
  const rotate = (): void => {
    tryWrite(warn, `rotate ${file.path}`, () => {
      file.rotateIfFull();
    });
  };
  rotate();
  setInterval(rotate, ROTATION_CHECK_MS).unref();
}

/** For a write that may fail on a full disk, and must not end the server. */
function tryWrite(warn: (message: string) => void, what: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    warn(`cannot ${what}: ${messageOf(error)}`);
  }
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
async function stopSignal(): Promise<undefined> {
  const heard = new AbortController();
  await Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal, { signal: heard.signal })));
  heard.abort();
}
