import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import type { Committed, Message, Page, Session } from '#contracts';
import { committed, message, session } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { PageQuery } from '../reading/page.dto.js';
import { CancelSession, CreateSession, PostMessage } from './sessions.commands.js';
import { CreateSessionBody, ListSessionsQuery, PostMessageBody } from './sessions.dto.js';
import { GetSession, ListMessages, ListSessions } from './sessions.queries.js';

@Controller('v1/sessions')
export class SessionsController extends CqrsController {
  @Post()
  @Allow('any-token')
  @Answers(201, session.extend(committed), 'Create a session, which runs once its role has a runner')
  create(@Who() caller: Caller, @Body() body: CreateSessionBody): Promise<Committed<Partial<Session>>> {
    return this.commands.execute(new CreateSession(caller, body));
  }

  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(session), 'List sessions')
  list(@Query() query: ListSessionsQuery): Promise<Page<Session>> {
    return this.queries.execute(new ListSessions(query));
  }

  @Get(':id')
  @Allow('any-token')
  @Answers(200, session, 'Read a session')
  get(@Param('id') id: string): Promise<Session> {
    return this.queries.execute(new GetSession(id));
  }

  @Post(':id/cancel')
  @Allow('any-token')
  @Answers(200, session, 'Cancel a session; a running agent is stopped first')
  cancel(@Who() caller: Caller, @Param('id') id: string): Promise<Session> {
    return this.commands.execute(new CancelSession(caller, id));
  }

  @Post(':target/messages')
  @Allow('any-token')
  @Answers(201, message.extend(committed), 'Post a message to a role or a session')
  post(
    @Who() caller: Caller,
    @Param('target') target: string,
    @Body() body: PostMessageBody,
  ): Promise<Committed<Partial<Message>>> {
    return this.commands.execute(new PostMessage(caller, target, body));
  }

  @Get(':target/messages')
  @Allow('any-token')
  @Answers(200, pageOf(message), "Read a role's inbox, or a session's conversation")
  messages(@Param('target') target: string, @Query() query: PageQuery): Promise<Page<Message>> {
    return this.queries.execute(new ListMessages(target, query));
  }
}
