import { Readable } from 'node:stream';
import { Injectable, StreamableFile } from '@nestjs/common';
import { briefOf, DEFINITIONS_STREAM, HooklineError, PRUNE_PATTERN, REBUILD_PATTERN } from '#contracts';
import type { DefinitionFact, Prune, PruneRequest } from '#contracts';
import type { Rebuild } from '#engine/api';
import { Bus } from '#engine/bus';
import { askService, findExactEvent, requireEvent } from '#engine/http';
import type { Handlers } from '#engine/http';
import { backUp, EventStore } from '#engine/store';
import { Definitions, explain } from '#hooks';
import { ExecutionViews } from '#hooks/orchestrator';
import { HISTORY_ROUTES } from '../api/routes.js';
import { runBacktest } from './backtest.js';
import { changesOf } from './changes.js';
import { Replays } from './replays.js';
import { ExecutionStatistics } from './statistics.js';
import { Traces } from './traces.js';

const ANSWER_MS = 3000;

@Injectable()
export class HistoryHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly executions: ExecutionViews,
    private readonly statistics: ExecutionStatistics,
    private readonly traces: Traces,
    private readonly replays: Replays,
  ) {}

  readonly routes: Handlers<typeof HISTORY_ROUTES> = {
    'GET /v1/statistics': ({ query }) => this.statistics.of(query),

    'GET /v1/changes': async ({ query: { of, id } }) => ({ items: await changesOf(this.store, of, id) }),

    'GET /v1/events/:id/why': async ({ id }) => {
      const pruned = (await findExactEvent(this.store, id)) ? undefined : await this.store.pruned.find(id);
      if (pruned)
        return { event: pruned, note: 'It was pruned, with the executions that it set off.', hooks: [] };
      const event = await requireEvent(this.store, id);
      const { items: executions, waiting: undispatched } = await this.executions.progressOf(event);
      const history = await this.store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
      const then = Definitions.at(event.position, history);
      const isPruned = (await this.store.pruned.executionsOf([event.correlationid])) > 0;
      return {
        event: briefOf(event),
        ...explain(event, { then, now: new Definitions(history), executions, undispatched, isPruned }),
      };
    },

    'GET /v1/traces/:target': ({ target }) => this.traces.of(target),
    'POST /v1/backtests': ({ caller, body }) => runBacktest(this.store, body, caller),
    'POST /v1/replays': ({ caller, body }) => this.replays.page(caller, body),
    'POST /v1/rebuild': () => this.rebuild({ start: true }),
    'GET /v1/rebuild': () => this.rebuild({ start: false }),
    'POST /v1/prunes': ({ caller, body }) => this.prune({ ...body, user: caller.user }),
    'GET /v1/prunes/:id': ({ id }) => this.prune({ id }),

    'GET /v1/backup': () => {
      const type = HISTORY_ROUTES['GET /v1/backup'].stream.contentType;
      return new StreamableFile(Readable.from(backUp(this.store), { objectMode: false }), { type });
    },
  };

  private async prune(request: PruneRequest): Promise<Prune> {
    const { prune } = await askService<{ prune?: Prune }>(this.bus, PRUNE_PATTERN, request, ANSWER_MS);
    if (!prune)
      throw new HooklineError(
        'not-found',
        'the event-store knows of no such prune; if a restart cut it short, prune again',
      );
    return prune;
  }

  private async rebuild(request: { start: boolean }): Promise<Rebuild> {
    const { latest } = await askService<{ latest?: Rebuild }>(this.bus, REBUILD_PATTERN, request, ANSWER_MS);
    if (!latest)
      throw new HooklineError(
        'not-found',
        'the event-store knows of no rebuild; one that a restart cut short has changed nothing',
      );
    return latest;
  }
}
