import { Injectable } from '@nestjs/common';
import { refuseLifecycleType, taskNamedIn } from '#contracts';
import type { EventProgress, Receipt } from '#engine/api';
import { Bus } from '#engine/bus';
import { awaitNews, pageRangeOf, requireEvent } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { derivedId, draft, EventStore } from '#engine/store';
import { ExecutionViews } from '#hooks/orchestrator';
import type { EVENT_ROUTES } from '../api/event-routes.js';
import { eventFilterOf } from './event-filter.js';
import { EventStreams } from './event-streams.js';
import { readEvents } from './read-events.js';
import type { IncomingEvent } from './read-events.js';

@Injectable()
export class EventHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly streams: EventStreams,
    private readonly executions: ExecutionViews,
  ) {}

  readonly routes: Handlers<typeof EVENT_ROUTES> = {
    'POST /v1/events': async ({ caller, body }) => {
      const items = await this.emit(caller, readEvents(body));
      return Array.isArray(body) ? { items } : (items[0] as Receipt);
    },

    'GET /v1/events': async ({ query }) => {
      const range = pageRangeOf(query);
      const filter = {
        ...eventFilterOf(query),
        ...range,
        correlationId: query.correlationId,
        search: query.search,
        limit: range.limit + 1,
      };
      const { events, more } = await this.store.read(filter);
      const items = events.slice(0, range.limit);
      return { items, next: more ? String(items.at(-1)?.position) : null };
    },

    'GET /v1/events/stream': ({ caller, query, headers, reply }) =>
      this.streams.serve(caller, query, headers['last-event-id'], reply),

    'GET /v1/events/:id': ({ id }) => requireEvent(this.store, id),

    'GET /v1/events/:id/executions': async ({ caller, id, query }) => {
      const event = await requireEvent(this.store, id);
      const read = async (): Promise<EventProgress & { revision: string }> => {
        const progress = await this.executions.progressOf(event);
        return { ...progress, revision: derivedId(JSON.stringify(progress)) };
      };
      return awaitNews(
        this.bus,
        ['committed', 'dispatched'],
        caller,
        read,
        ({ revision }) => revision !== query.after,
      );
    },
  };

  private async emit({ commandId, scope, user }: Caller, events: IncomingEvent[]): Promise<Receipt[]> {
    if (scope?.sessionId !== undefined) for (const { type } of events) refuseLifecycleType(type);
    const drafted = events.map(
      ({ type, id, subject, data = {}, source = 'hookline/api', time, extensions }, index) => ({
        ...extensions,
        ...draft(
          // An event that names a task gets that task as its subject, so that its hooks run in order with the task's
          // other hooks.
          { type, subject: subject ?? taskNamedIn(data), data },
          {
            id: id ?? (commandId && derivedId(commandId, String(index))),
            time: new Date(time ?? Date.now()).toISOString(),
            cause: scope?.cause,
            source,
            user,
          },
        ),
      }),
    );
    const [first] = events;
    if (first && !this.store.isAppending) this.bus.signal('appending', first.type);
    // With no stream there is no version to conflict with.
    const receipts = (await this.store.append({ events: drafted })) as Receipt[];
    const repeated = receipts.flatMap(({ id, duplicate }) => (duplicate ? id : []));
    if (repeated.length === 0) return receipts;
    // When an id is repeated, the receipt describes the event that is already stored.
    const stored = await this.store.byIds(repeated);
    return receipts.map((receipt) => ({ ...receipt, type: stored.get(receipt.id)?.type ?? receipt.type }));
  }
}
