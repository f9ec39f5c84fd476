import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { HooklineError, isPublished } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { EventStore, READ_MODELS } from '#engine/store';
import type { EventProgress, Page } from '../../../engine/src/api/views.js';
import { JobControl } from '../../../engine/src/commands/job-control.js';
import { onlyMatch } from '../../../engine/src/http/id-prefixes.js';
import { rangeOf } from '../../../engine/src/http/page.dto.js';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { ExecutionViews } from '../../../hooks/src/orchestrator/execution-views.js';
import type { ListEventsQuery } from '../api/event-routes.js';
import { filterOf } from './event-filter.js';

export class ListEvents extends Query<Page<HooklineEvent>> {
  constructor(readonly query: ListEventsQuery) {
    super();
  }
}

@QueryHandler(ListEvents)
class ListEventsHandler implements IQueryHandler<ListEvents> {
  constructor(private readonly store: EventStore) {}

  async execute({ query }: ListEvents): Promise<Page<HooklineEvent>> {
    const range = rangeOf(query);
    const filter = {
      ...filterOf(query),
      ...range,
      correlationId: query.correlationId,
      search: query.search,
      limit: range.limit + 1,
    };
    const { events, more } = await this.store.read(filter);
    const items = events.slice(0, range.limit);
    return { items, next: more ? String(items.at(-1)?.position) : null };
  }
}

/** By its id, or else by its position. A number with a leading zero is no position, since many ids start so. */
export async function findExactEvent(store: EventStore, id: string): Promise<HooklineEvent | undefined> {
  const event = (await store.byIds([id])).get(id);
  return event ?? (/^[1-9]\d{0,14}$/.test(id) ? (await store.atPositions([Number(id)]))[0] : undefined);
}

/** As `findExactEvent`, or else by a prefix of its id that is unique. */
export async function findEvent(store: EventStore, written: string): Promise<HooklineEvent | undefined> {
  const event = await findExactEvent(store, written);
  if (event) return event;
  const id = onlyMatch(written, 'event', await store.idsStartingWith('event', written));
  return id === undefined ? undefined : findExactEvent(store, id);
}

export class GetEvent extends Query<HooklineEvent> {
  constructor(readonly id: string) {
    super();
  }
}

@QueryHandler(GetEvent)
class GetEventHandler implements IQueryHandler<GetEvent> {
  constructor(private readonly store: EventStore) {}

  async execute({ id }: GetEvent): Promise<HooklineEvent> {
    const event = await findEvent(this.store, id);
    if (event) return event;
    const { pruned } = this.store;
    throw new HooklineError(
      'not-found',
      (await pruned.find(id))
        ? `event ${id} was pruned`
        : `there is no event ${id}; "hookline events" shows their ids and positions${await pruned.hint()}`,
    );
  }
}

export class GetProgress extends Query<EventProgress> {
  constructor(readonly event: HooklineEvent) {
    super();
  }
}

@QueryHandler(GetProgress)
class GetProgressHandler implements IQueryHandler<GetProgress> {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly views: ExecutionViews,
    private readonly jobs: JobControl,
  ) {}

  async execute({ event }: GetProgress): Promise<EventProgress> {
    // The checkpoint is committed with the executions, so it is read first.
    if (isPublished(event.type) && (await this.store.checkpoint('dispatcher')) < event.position) {
      return { dispatched: false, waiting: await this.jobs.absence(), items: [] };
    }
    await this.models.catchUp();
    const rows = await this.models
      .of(READ_MODELS.executions)
      .find({ where: { event_id: event.id }, order: { position: 'ASC' } });
    return { dispatched: true, items: await this.views.of(rows) };
  }
}

export const EVENT_QUERIES = [ListEventsHandler, GetEventHandler, GetProgressHandler];
