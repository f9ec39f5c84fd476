import { Controller, Headers, Res } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import type { FastifyReply } from 'fastify';
import type { HooklineEvent } from '#contracts';
import type { EventProgress, Page, Receipt } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import { EventStreams } from './event-streams.js';
import { EmitEvents } from './events.commands.js';
import { GetEvent, GetProgress, ListEvents } from './events.queries.js';
import { readEvents } from './read-events.js';

@Controller()
export class EventsController extends CqrsController {
  constructor(
    commands: CommandBus,
    queries: QueryBus,
    private readonly streams: EventStreams,
  ) {
    super(commands, queries);
  }

  @Route('POST /v1/events')
  async emit({ caller, body }: Input<'POST /v1/events'>): Promise<Receipt | { items: Receipt[] }> {
    const items = await this.commands.execute(new EmitEvents(caller, readEvents(body)));
    return Array.isArray(body) ? { items } : (items[0] as Receipt);
  }

  @Route('GET /v1/events')
  list({ query }: Input<'GET /v1/events'>): Promise<Page<HooklineEvent>> {
    return this.queries.execute(new ListEvents(query));
  }

  @Route('GET /v1/events/stream')
  stream(
    { caller, query }: Input<'GET /v1/events/stream'>,
    @Res() reply: FastifyReply,
    @Headers('last-event-id') last?: string,
  ): Promise<void> {
    return this.streams.serve(caller, query, last, reply);
  }

  @Route('GET /v1/events/:id')
  get({ id }: Input<'GET /v1/events/:id'>): Promise<HooklineEvent> {
    return this.queries.execute(new GetEvent(id));
  }

  @Route('GET /v1/events/:id/executions')
  async progress({ id }: Input<'GET /v1/events/:id/executions'>): Promise<EventProgress> {
    return this.queries.execute(new GetProgress(await this.queries.execute(new GetEvent(id))));
  }
}
