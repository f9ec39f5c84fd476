import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { Between, IsNull, LessThan } from 'typeorm';
import type { FindOptionsWhere } from 'typeorm';
import type { ListSessionsQuery, PageQuery } from '#api';
import { canonicalRole, streamName } from '#contracts';
import type { Message, Page, Session } from '#contracts';
import { EventStore, READ_MODELS } from '#store';
import type { MessageRow } from '#store';
import { JobControl } from '../deciding/job-control.js';
import { ReadModels, states } from '../reading/read-models.js';
import { readSession, readTarget } from './inbox.js';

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
    const filter = { role: query.role && canonicalRole(query.role), status: query.status };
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

export class GetSession extends Query<Session> {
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

  async execute({ id }: GetSession): Promise<Session> {
    const { session } = await readSession(this.store, id);
    return (await explained([session], this.jobs))[0] ?? session;
  }
}

export class ListMessages extends Query<Page<Message>> {
  constructor(
    readonly target: string,
    readonly query: PageQuery,
  ) {
    super();
  }
}

@QueryHandler(ListMessages)
class ListMessagesHandler implements IQueryHandler<ListMessages> {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
  ) {}

  async execute({ target: written, query }: ListMessages): Promise<Page<Message>> {
    const { target, isSession } = readTarget(written);
    if (isSession) await readSession(this.store, target);
    await this.models.catchUp();
    const shared = isSession ? await this.shareOfRoleInbox(target) : [];
    return states(await this.models.page(READ_MODELS.messages, query, { target }, ...shared));
  }

  /**
   * The filters for the messages to a session's role that belong in its conversation: those it took, and those posted
   * while it ran or waited.
   */
  private async shareOfRoleInbox(sessionId: string): Promise<FindOptionsWhere<MessageRow>[]> {
    const sessions = this.models.of(READ_MODELS.sessions);
    const { role, started_position, ended_position } = await sessions.findOneByOrFail({ key: sessionId });
    const end = ended_position ?? Number.MAX_SAFE_INTEGER;
    return [
      { role, read_by: sessionId },
      { target: role, position: Between(started_position ?? end, end) },
      { target: role, read_by: IsNull(), position: LessThan(end) },
    ];
  }
}

export const SESSION_QUERIES = [ListSessionsHandler, GetSessionHandler, ListMessagesHandler];
