import { Readable } from 'node:stream';
import { Controller, StreamableFile } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { HooklineError, PRUNE_PATTERN, REBUILD_PATTERN } from '#contracts';
import type { Prune, PruneRequest } from '#contracts';
import { Bus } from '#engine/bus';
import { backUp, EventStore } from '#engine/store';
import { askService } from '../../../engine/src/http/ask-service.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import { ROUTES } from '../../../sdk/src/all-routes.js';
import type { Backtest, Change, Rebuild, Replay, Trace, Why } from '../api/views.js';
import { ListChanges } from './changes.query.js';
import { AskWhy, RunBacktest } from './history.queries.js';
import { ReplayEvents } from './replay.command.js';
import { GetTrace } from './trace.query.js';

const ANSWER_MS = 3000;

@Controller()
export class HistoryController extends CqrsController {
  constructor(
    commands: CommandBus,
    queries: QueryBus,
    private readonly store: EventStore,
    private readonly bus: Bus,
  ) {
    super(commands, queries);
  }

  @Route('GET /v1/changes')
  changes({ query }: Input<'GET /v1/changes'>): Promise<{ items: Change[] }> {
    return this.queries.execute(new ListChanges(query));
  }

  @Route('GET /v1/events/:id/why')
  why({ id }: Input<'GET /v1/events/:id/why'>): Promise<Why> {
    return this.queries.execute(new AskWhy(id));
  }

  @Route('GET /v1/traces/:target')
  trace({ target }: Input<'GET /v1/traces/:target'>): Promise<Trace> {
    return this.queries.execute(new GetTrace(target));
  }

  @Route('POST /v1/backtests')
  backtest({ caller, body }: Input<'POST /v1/backtests'>): Promise<Backtest> {
    return this.queries.execute(new RunBacktest(body, caller.hasHungUp));
  }

  @Route('POST /v1/replays')
  replay({ caller, body }: Input<'POST /v1/replays'>): Promise<Replay> {
    return this.commands.execute(new ReplayEvents(caller, body));
  }

  @Route('POST /v1/rebuild')
  startRebuild(): Promise<Rebuild> {
    return this.rebuild({ start: true });
  }

  @Route('GET /v1/rebuild')
  latestRebuild(): Promise<Rebuild> {
    return this.rebuild({ start: false });
  }

  @Route('POST /v1/prunes')
  startPrune({ caller, body }: Input<'POST /v1/prunes'>): Promise<Prune> {
    return this.prune({ ...body, user: caller.user });
  }

  @Route('GET /v1/prunes/:id')
  getPrune({ id }: Input<'GET /v1/prunes/:id'>): Promise<Prune> {
    return this.prune({ id });
  }

  @Route('GET /v1/backup')
  backup(): StreamableFile {
    const type = ROUTES['GET /v1/backup'].stream.contentType;
    return new StreamableFile(Readable.from(backUp(this.store), { objectMode: false }), { type });
  }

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
