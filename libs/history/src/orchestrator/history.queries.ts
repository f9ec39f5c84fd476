import { Query, QueryBus, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { briefOf, DEFINITIONS_STREAM, formatDiagnostic, HooklineError } from '#contracts';
import type { DefinitionFact } from '#contracts';
import { EventStore } from '#engine/store';
import {
  Backtester,
  Definitions,
  explain,
  identifierOfFileHooks,
  readHooks,
  Registry,
  SourceFile,
} from '#hooks';
import type { BacktestBody } from '../api/routes.js';
import type { Backtest, Why } from '../api/views.js';
import { findExactEvent, GetEvent, GetProgress } from './events.queries.js';
import { filterOf } from './range-filter.js';

export class AskWhy extends Query<Why> {
  constructor(readonly eventId: string) {
    super();
  }
}

@QueryHandler(AskWhy)
class AskWhyHandler implements IQueryHandler<AskWhy> {
  constructor(
    private readonly store: EventStore,
    private readonly queries: QueryBus,
  ) {}

  async execute({ eventId }: AskWhy): Promise<Why> {
    const pruned = (await findExactEvent(this.store, eventId))
      ? undefined
      : await this.store.pruned.find(eventId);
    if (pruned)
      return { event: pruned, note: 'It was pruned, with the executions that it set off.', hooks: [] };
    const event = await this.queries.execute(new GetEvent(eventId));
    const { items: executions, waiting: undispatched } = await this.queries.execute(new GetProgress(event));
    const history = await this.store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
    const then = Definitions.at(event.position, history);
    const isPruned = (await this.store.pruned.executionsOf([event.correlationid])) > 0;
    return {
      event: briefOf(event),
      ...explain(event, { then, now: new Definitions(history), executions, undispatched, isPruned }),
    };
  }
}

export class RunBacktest extends Query<Backtest> {
  constructor(
    readonly request: BacktestBody,
    readonly hasHungUp?: () => boolean,
  ) {
    super();
  }
}

@QueryHandler(RunBacktest)
class RunBacktestHandler implements IQueryHandler<RunBacktest> {
  constructor(private readonly store: EventStore) {}

  async execute({ request, hasHungUp }: RunBacktest): Promise<Backtest> {
    const through = await this.store.head();
    const history = await this.store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
    const definitions = new Definitions(history);
    const file = new SourceFile(request.file ?? 'content', Buffer.from(request.content));
    const replaced = request.hook === undefined ? undefined : new Registry(definitions).find(request.hook);
    const identify = identifierOfFileHooks(definitions);
    const edited = readHooks(file, definitions).map(({ hook }) =>
      replaced ? { ...hook, id: replaced.id } : identify(hook),
    );
    if (replaced && edited.length > 1)
      file.error([], `it replaces hook "${replaced.name}", so it must hold one hook`);
    const errors = file.diagnostics.filter(({ severity }) => severity === 'error');
    if (errors.length > 0)
      throw new HooklineError('invalid-request', errors.map(formatDiagnostic).join('\n'));

    const backtester = new Backtester(edited, request.file, history, request.limit, request.isNew);
    for await (const events of this.store.pages({
      ...filterOf(request),
      triggers: backtester.triggers,
      through,
    })) {
      if (hasHungUp?.()) break;
      for (const event of events) backtester.take(event);
    }
    if (request.type === undefined && request.subject === undefined) {
      const [first] = (await this.store.read({ after: filterOf(request).after, limit: 1 })).events;
      const since = Date.parse(request.since ?? first?.time ?? new Date().toISOString());
      backtester.takeNewDueTimes(
        since,
        Math.min(Date.now(), request.until ? Date.parse(request.until) : Infinity),
      );
    }
    return backtester.result;
  }
}

export const HISTORY_QUERIES = [AskWhyHandler, RunBacktestHandler];
