import { writeSync } from 'node:fs';
import type { ValueProvider } from '@nestjs/common';
import { DEFINITIONS_STREAM, messageOf } from '#contracts';
import { Bus, BusClient, DispatcherClient, openBus } from '#engine/bus';
import { Log, Metrics, Startup, throttled } from '#engine/service';
import { Settings, Workspace } from '#workspace';
import { STORE_LOST_EXIT_CODE } from './flags.js';

const STORE_CHECK_MS = 2000;

export interface Infrastructure {
  bus: Bus;
  startup: Startup;
  metrics: Metrics;
  providers: ValueProvider[];
  outages(): Promise<string[]>;
  close(): Promise<void>;
}

export async function openInfrastructure(
  settings: Settings,
  workspace: Workspace,
  log: Log,
  usesStore: boolean,
): Promise<Infrastructure> {
  const warn = throttled(log);
  const startup = new Startup();
  const metrics = new Metrics();
  const bus = await openBus(settings.natsUrl, settings.namespace, warn, settings.nats);
  const providers: ValueProvider[] = [
    { provide: Settings, useValue: settings },
    { provide: Workspace, useValue: workspace },
    { provide: Log, useValue: log },
    { provide: Startup, useValue: startup },
    { provide: Metrics, useValue: metrics },
    { provide: Bus, useValue: bus },
    { provide: DispatcherClient, useValue: new DispatcherClient(new BusClient(bus)) },
  ];
  if (!usesStore)
    return {
      bus,
      startup,
      metrics,
      providers,
      outages: () => bus.outages(),
      close: () => bus.close(),
    };

  const { Database, EventStore, Leaders } = await import('#engine/store');
  const { READ_MODELS } = await import('../../../event-store/src/read-models.js');
  if (settings.databaseUrl === undefined) workspace.createDataDir();
  const location =
    settings.databaseUrl === undefined
      ? { dataDir: workspace.dataDir }
      : { url: settings.databaseUrl, file: settings.databaseFile };
  const onError = (error: unknown): void => {
    warn(`the store reported: ${messageOf(error)}`);
  };
  const database = await Database.open(location, settings.namespace, onError, READ_MODELS);
  database.watch.onLost = exitAtOnce;
  // An outage is reported by the work that it holds up.
  const checking = setInterval(
    () => void database.watch.checkSchema().catch(() => undefined),
    STORE_CHECK_MS,
  ).unref();
  const store = new EventStore(database).on('committed', (commit) => {
    bus.signal('committed', commit);
    if (commit.events?.some(({ stream }) => stream === DEFINITIONS_STREAM) ?? true)
      bus.signal('definitions-changed', commit);
  });
  providers.push(
    { provide: EventStore, useValue: store },
    { provide: Leaders, useValue: new Leaders(database, log, startup) },
  );

  return {
    bus,
    startup,
    metrics,
    providers,
    outages: async () =>
      (
        await Promise.all([
          store.head().then(
            () => [],
            () => ['PostgreSQL'],
          ),
          bus.outages(),
        ])
      ).flat(),
    close: async () => {
      clearInterval(checking);
      await bus.close();
      await database.close();
    },
  };
}

/** Running actions get no time to finish, since their results could not be recorded. */
function exitAtOnce({ message }: Error): never {
  try {
    writeSync(2, `error: ${message}\n`);
  } finally {
    process.exit(STORE_LOST_EXIT_CODE);
  }
}
