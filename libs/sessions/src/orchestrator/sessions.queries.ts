import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { Between, In, IsNull, LessThan } from 'typeorm';
import type { FindOptionsWhere } from 'typeorm';
import { canonicalRole, canRelease, isUnfinished, streamName } from '#contracts';
import { EventStore, READ_MODELS } from '#engine/store';
import type { MessageRow } from '#engine/store';
import type { PageQuery } from '../../../engine/src/api/query-parameters.js';
import type { Page } from '../../../engine/src/api/views.js';
import { JobControl } from '../../../engine/src/commands/job-control.js';
import { Streams } from '../../../engine/src/commands/streams.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { ReadModels, states } from '../../../engine/src/http/read-models.js';
import { equalAndContaining } from '../../../engine/src/http/search.js';
import type { ListSessionsQuery } from '../api/routes.js';
import type { Message, Session, SessionDetail } from '../api/views.js';
import { inboxOf } from '../message.js';
import { inboxesOf } from './inbox.commands.js';
import { Inboxes } from './inboxes.js';
import type { Inbox } from './inboxes.js';
import { readSession } from './read-session.js';

async function explained(sessions: Session[], jobs: JobControl): Promise<Session[]> {
  const streamOf = ({ sessionId }: Session): string => streamName('session', sessionId);
  const reasons = await jobs.explain(sessions.filter(({ status }) => status === 'waiting').map(streamOf));
  return sessions.map((session) => ({ ...session, waiting: session.waiting ?? reasons[streamOf(session)] }));
}

export class ListSessions extends Query<Page<Session>> {
  constructor(readonly query: ListSessionsQuery) {
    super();
  }
}

@QueryHandler(ListSessions)
class ListSessionsHandler implements IQueryHandler<ListSessions> {
  constructor(
    private readonly models: ReadModels,
    private readonly jobs: JobControl,
  ) {}

  async execute({ query }: ListSessions): Promise<Page<Session>> {
    await this.models.catchUp();
    const { role, search, status } = query;
    const filter = { role: equalAndContaining(role && canonicalRole(role), search), status };
    const { items, next } = await this.models.page(READ_MODELS.sessions, query, filter);
    return {
      items: await explained(
        items.map(({ state }) => state.session),
        this.jobs,
      ),
      next,
    };
  }
}

export class GetSession extends Query<SessionDetail> {
  constructor(readonly id: string) {
    super();
  }
}

@QueryHandler(GetSession)
class GetSessionHandler implements IQueryHandler<GetSession> {
  constructor(
    private readonly store: EventStore,
    private readonly jobs: JobControl,
  ) {}

  async execute({ id }: GetSession): Promise<SessionDetail> {
    const { session } = await readSession(this.store, id);
    const allowed: SessionDetail['allowed'] = isUnfinished(session.status) ? ['cancel'] : [];
    if (canRelease(session.status)) allowed.push('release');
    return { ...((await explained([session], this.jobs))[0] ?? session), allowed };
  }
}

export class ListMessages extends Query<Page<Message>> {
  constructor(
    readonly caller: Caller,
    readonly target: string,
    readonly query: PageQuery,
  ) {
    super();
  }
}

@QueryHandler(ListMessages)
class ListMessagesHandler implements IQueryHandler<ListMessages> {
  constructor(
    private readonly inboxes: Inboxes,
    private readonly streams: Streams,
    private readonly models: ReadModels,
  ) {}

  /** A task's inbox also shows the messages to its sessions. */
  async execute({ caller, target: written, query }: ListMessages): Promise<Page<Message>> {
    const inbox = await this.inboxes.find(written, caller);
    const { target, session, task, workplace } = inbox;
    const sessions = task === undefined ? [] : await this.streams.sessionsOf(task);
    await this.models.catchUp();
    const own =
      workplace !== undefined && !session
        ? { role: inboxOf({ role: target, meantFor: workplace }) }
        : { target: In([target, ...sessions.map(({ sessionId }) => sessionId)]) };
    const shared = session ? await this.sharedWith(inbox) : [];
    return states(await this.models.page(READ_MODELS.messages, query, own, ...shared));
  }

  /**
   * The filters for the messages to a session's role and task that belong in its conversation: those it took, and those
   * posted while it ran or waited.
   */
  private async sharedWith(inbox: Inbox): Promise<FindOptionsWhere<MessageRow>[]> {
    const { target: sessionId } = inbox;
    const sessions = this.models.of(READ_MODELS.sessions);
    const { started_position, ended_position } = await sessions.findOneByOrFail({ key: sessionId });
    const end = ended_position ?? Number.MAX_SAFE_INTEGER;
    const inboxes = inboxesOf(inbox);
    const [role, target] = [In(inboxes), In(inboxes)];
    return [
      { role, read_by: sessionId },
      { role, target, position: Between(started_position ?? end, end) },
      { role, target, read_by: IsNull(), position: LessThan(end) },
    ];
  }
}

export class ListInboxes extends Query<{ items: string[] }> {}

@QueryHandler(ListInboxes)
class ListInboxesHandler implements IQueryHandler<ListInboxes> {
  constructor(private readonly models: ReadModels) {}

  async execute(): Promise<{ items: string[] }> {
    await this.models.catchUp();
    const roles = await Promise.all([
      this.models.distinct(READ_MODELS.sessions, 'role'),
      this.models.distinct(READ_MODELS.messages, 'role'),
    ]);
    return { items: [...new Set(roles.flat())].filter((role) => !role.includes(':')).sort() };
  }
}

export const SESSION_QUERIES = [
  ListInboxesHandler,
  ListSessionsHandler,
  GetSessionHandler,
  ListMessagesHandler,
];
