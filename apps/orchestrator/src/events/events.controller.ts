import { Body, Controller, Get, Headers, Param, Post, Query, Res } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import {
  ApiBody,
  ApiExtraModels,
  ApiHeader,
  ApiOperation,
  ApiResponse,
  getSchemaPath,
} from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { EventProgress, HooklineEvent, Page, Receipt } from '#contracts';
import { event, eventProgress, receipt } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { EventStreams } from './event-streams.js';
import { EmitEvents } from './events.commands.js';
import { EventBody, ListEventsQuery, readEvents, StreamQuery } from './events.dto.js';
import { GetEvent, GetProgress, ListEvents } from './events.queries.js';

const oneEvent = { $ref: getSchemaPath(EventBody) };

@Controller('v1/events')
@ApiExtraModels(EventBody)
export class EventsController extends CqrsController {
  constructor(
    commands: CommandBus,
    queries: QueryBus,
    private readonly streams: EventStreams,
  ) {
    super(commands, queries);
  }

  @Post()
  @Allow('any-token')
  @ApiBody({ schema: { oneOf: [oneEvent, { type: 'array', items: oneEvent }] } })
  @Answers(
    201,
    z.union([receipt, z.object({ items: z.array(receipt) })]),
    'Emit an event, or a batch of them',
  )
  async emit(
    @Who() caller: Caller,
    @Body() body: unknown,
  ): Promise<Receipt | { items: Receipt[] } | undefined> {
    const items = await this.commands.execute(new EmitEvents(caller, readEvents(body)));
    return Array.isArray(body) ? { items } : items[0];
  }

  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(event), 'Read the history')
  list(@Query() query: ListEventsQuery): Promise<Page<HooklineEvent>> {
    return this.queries.execute(new ListEvents(query));
  }

  @Get('stream')
  @Allow('any-token')
  @ApiOperation({ summary: 'Follow the history as Server-Sent Events, whose ids are positions' })
  @ApiHeader({ name: 'last-event-id', required: false })
  @ApiResponse({
    status: 200,
    description: 'One event in each message',
    content: { 'text/event-stream': {} },
  })
  stream(
    @Query() query: StreamQuery,
    @Res() reply: FastifyReply,
    @Headers('last-event-id') last?: string,
  ): Promise<void> {
    return this.streams.serve(query, last, reply);
  }

  @Get(':id')
  @Allow('any-token')
  @Answers(200, event, 'Read one event')
  get(@Param('id') id: string): Promise<HooklineEvent> {
    return this.queries.execute(new GetEvent(id));
  }

  @Get(':id/executions')
  @Allow('any-token')
  @Answers(200, eventProgress, "See how far an event's hooks have come")
  async progress(@Param('id') id: string): Promise<EventProgress> {
    return this.queries.execute(new GetProgress(await this.get(id)));
  }
}
