import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiExcludeEndpoint } from '@nestjs/swagger';
import type { Committed, Message, Page, Session, TranscriptEntry } from '#contracts';
import { committed, message, session, transcript } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { PageQuery } from '../reading/page.dto.js';
import { TakeUnread } from './inbox.commands.js';
import { CreateSession, PostMessage, SteerSession } from './sessions.commands.js';
import { CreateSessionBody, ListSessionsQuery, PostMessageBody, TranscriptQuery } from './sessions.dto.js';
import { GetSession, ListMessages, ListSessions } from './sessions.queries.js';
import { GetTranscript, Transcribe } from './transcripts.js';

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
    return this.commands.execute(new SteerSession(caller, 'cancel', id));
  }

  @Post(':id/release')
  @Allow('admin')
  @Answers(200, session, 'Release a held session, and the others of its root event, on a fresh budget')
  release(@Who() caller: Caller, @Param('id') id: string): Promise<Session> {
    return this.commands.execute(new SteerSession(caller, 'release', id));
  }

  @Get(':id/transcript')
  @Allow('any-token')
  @Answers(200, transcript, "Read what a session's agent has said and done so far")
  transcript(@Param('id') id: string, @Query() { after }: TranscriptQuery): Promise<Page<TranscriptEntry>> {
    return this.queries.execute(new GetTranscript(id, Number(after ?? 0)));
  }

  /** For the worker that runs the session. */
  @Post(':id/transcript')
  @Allow('any-token')
  @ApiExcludeEndpoint()
  transcribe(@Who() caller: Caller, @Param('id') id: string, @Body() body: unknown): Promise<object> {
    return this.commands.execute(new Transcribe(caller, id, body));
  }

  @Post(':target/inbox')
  @Allow('any-token')
  @Answers(
    200,
    pageOf(message),
    "Take a session's or role's unread messages, up to 100, which marks them as read",
  )
  inbox(@Who() caller: Caller, @Param('target') target: string): Promise<Page<Message>> {
    return this.commands.execute(new TakeUnread(caller, target));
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
