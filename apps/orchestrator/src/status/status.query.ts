import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { Bus, DispatcherClient } from '#bus';
import { FAILURES, formatDiagnostic, HooklineError, UNDER_WAY } from '#contracts';
import type { Status } from '#contracts';
import { EventStore, Listeners, READ_MODELS } from '#store';
import { VERSION } from '#workspace';
import { CurrentDefinitions } from '../deciding/current-definitions.js';
import { NO_DISPATCHER } from '../deciding/job-control.js';
import { ReadModels } from '../reading/read-models.js';
import { TaskWaits } from '../tasks/task-waits.js';
import { MOST, StalledWork } from './stalled-work.js';

const BAD_ENDINGS = [...FAILURES, 'skipped'];

export class GetStatus extends Query<Status> {}

/** The status is answered even when other services are down, since that is when people ask for it. */
@QueryHandler(GetStatus)
export class GetStatusHandler implements IQueryHandler<GetStatus> {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly bus: Bus,
    private readonly dispatcher: DispatcherClient,
    private readonly definitions: CurrentDefinitions,
    private readonly stalled: StalledWork,
    private readonly listeners: Listeners,
    private readonly waits: TaskWaits,
  ) {}

  async execute(): Promise<Status> {
    const [{ hooks, diagnostics, isPaused }, overview, lag, isWatched] = await Promise.all([
      this.definitions.read(),
      this.dispatcher.ask('overview', {}),
      this.lag(),
      this.store.isLed('watcher'),
    ]);
    const executions = this.models.of(READ_MODELS.executions);
    const counts = await Promise.all(
      BAD_ENDINGS.map(async (status) => [status, await executions.countBy({ status })] as const),
    );

    return {
      version: VERSION,
      store: this.store.database.isEmbedded ? 'embedded' : 'postgresql',
      bus: this.bus.kind,
      position: await this.store.head(),
      hooks: hooks.size,
      paused: isPaused,
      tasks: await this.unfinishedTasks(),
      queues: overview?.queues ?? [],
      listeners: await this.listeners.list(),
      unsuccessful: Object.fromEntries(counts),
      attention: [
        ...diagnostics.filter(({ severity }) => severity === 'error').map(formatDiagnostic),
        ...(isWatched
          ? []
          : ['no watcher is loading the definition files; start one with "hookline serve watcher"']),
        ...(overview?.attention ?? [
          this.bus.connected ? NO_DISPATCHER : 'NATS is unreachable; events are stored, and their hooks wait',
        ]),
        ...lag,
      ],
      ...(await this.stalled.read()),
    };
  }

  private async unfinishedTasks(): Promise<Status['tasks']> {
    const pages = (['blocked', ...UNDER_WAY, 'todo'] as const).map((status) =>
      this.models.of(READ_MODELS.tasks).find({ select: { key: true }, where: { status }, ...MOST }),
    );
    return this.waits.of([...new Set((await Promise.all(pages)).flat().map(({ key }) => key))]);
  }

  private async lag(): Promise<string[]> {
    try {
      await this.models.catchUp();
      return [];
    } catch (error) {
      if (error instanceof HooklineError) return [error.message];
      throw error;
    }
  }
}
