import type { ValueProvider } from '@nestjs/common';
import { Bus, BusClient, DispatcherClient, openBus } from '#bus';
import { messageOf } from '#contracts';
import { Log, Metrics, Startup, throttled } from '#service';
import { Settings, Workspace } from '#workspace';

/** What the services of one process share. */
export interface Infrastructure {
  bus: Bus;
  startup: Startup;
  metrics: Metrics;
  providers: ValueProvider[];
  /** The names of the dependencies that are unreachable now. */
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

  const { Database, EventStore, Leaders } = await import('#store');
  if (settings.databaseUrl === undefined) workspace.createDataDir();
  const location =
    settings.databaseUrl === undefined ? { dataDir: workspace.dataDir } : { url: settings.databaseUrl };
  const database = await Database.open(location, settings.namespace, (error) => {
    warn(`the store reported: ${messageOf(error)}`);
  });
  const store = new EventStore(database).on('committed', (commit) => {
    bus.signal('committed', commit);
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
      await bus.close();
      await database.close();
    },
  };
}
