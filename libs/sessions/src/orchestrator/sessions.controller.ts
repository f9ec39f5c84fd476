import { Controller } from '@nestjs/common';
import type { Committed, Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { offeredTo } from '../../../engine/src/http/rights.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Message, Session, SessionDetail, TranscriptEntry } from '../api/views.js';
import { TakeUnread } from './inbox.commands.js';
import { CreateSession, PostMessage, ControlSession } from './sessions.commands.js';
import { GetSession, ListInboxes, ListMessages, ListSessions } from './sessions.queries.js';
import { GetTranscript, Transcribe } from './transcripts.js';

@Controller()
export class SessionsController extends CqrsController {
  @Route('POST /v1/sessions')
  create({ caller, body }: Input<'POST /v1/sessions'>): Promise<Committed<Session>> {
    return this.commands.execute(new CreateSession(caller, body)) as Promise<Committed<Session>>;
  }

  @Route('GET /v1/sessions')
  list({ query }: Input<'GET /v1/sessions'>): Promise<Page<Session>> {
    return this.queries.execute(new ListSessions(query));
  }

  @Route('GET /v1/sessions/:id')
  async get({ caller, id }: Input<'GET /v1/sessions/:id'>): Promise<SessionDetail> {
    const session = await this.queries.execute(new GetSession(id));
    return offeredTo(caller, session, (verb) => `POST /v1/sessions/:id/${verb}`);
  }

  @Route('POST /v1/sessions/:id/cancel')
  cancel({ caller, id }: Input<'POST /v1/sessions/:id/cancel'>): Promise<Session> {
    return this.commands.execute(new ControlSession(caller, 'cancel', id));
  }

  @Route('POST /v1/sessions/:id/release')
  release({ caller, id }: Input<'POST /v1/sessions/:id/release'>): Promise<Session> {
    return this.commands.execute(new ControlSession(caller, 'release', id));
  }

  @Route('GET /v1/sessions/:id/transcript')
  transcript({ id, query }: Input<'GET /v1/sessions/:id/transcript'>): Promise<Page<TranscriptEntry>> {
    return this.queries.execute(new GetTranscript(id, Number(query.after ?? 0)));
  }

  @Route('POST /v1/sessions/:id/transcript')
  transcribe({ caller, id, body }: Input<'POST /v1/sessions/:id/transcript'>): Promise<object> {
    return this.commands.execute(new Transcribe(caller, id, body));
  }

  @Route('GET /v1/inboxes')
  inboxes(): Promise<{ items: string[] }> {
    return this.queries.execute(new ListInboxes());
  }

  @Route('POST /v1/sessions/:target/inbox')
  inbox({ caller, target }: Input<'POST /v1/sessions/:target/inbox'>): Promise<Page<Message>> {
    return this.commands.execute(new TakeUnread(caller, target));
  }

  @Route('POST /v1/sessions/:target/messages')
  post({ caller, target, body }: Input<'POST /v1/sessions/:target/messages'>): Promise<Committed<Message>> {
    return this.commands.execute(new PostMessage(caller, target, body)) as Promise<Committed<Message>>;
  }

  @Route('GET /v1/sessions/:target/messages')
  messages({ caller, target, query }: Input<'GET /v1/sessions/:target/messages'>): Promise<Page<Message>> {
    return this.queries.execute(new ListMessages(caller, target, query));
  }
}
