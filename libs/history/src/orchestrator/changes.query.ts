import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { HooklineError, streamName, streamOfTask } from '#contracts';
import type { Fact } from '#contracts';
import { EventStore } from '#engine/store';
import type { ChangesQuery } from '../api/routes.js';
import type { Change } from '../api/views.js';

type ChangeFact = Fact<
  string,
  Pick<Change, 'reason' | 'sessionId' | 'rejectionLimit' | 'to' | 'discarded'> & { stageName?: string }
>;

/** These follow from other events, and carry the reasons and users of those. */
const CONSEQUENCES = /:(completed|stalled|chain-attached|approval-requested)$/;

export class ListChanges extends Query<{ items: Change[] }> {
  constructor(readonly query: ChangesQuery) {
    super();
  }
}

@QueryHandler(ListChanges)
export class ListChangesHandler implements IQueryHandler<ListChanges> {
  constructor(private readonly store: EventStore) {}

  async execute({ query: { of, id: subject } }: ListChanges): Promise<{ items: Change[] }> {
    const stream = of === 'task' ? streamOfTask(subject) : streamName(of, subject);
    const events = await this.store.readSubject<ChangeFact>(stream, subject);
    if (events.length === 0) throw new HooklineError('not-found', `there is no ${of} ${subject}`);
    const items = events
      .filter(({ type }) => type.startsWith(`${of}:`) && !CONSEQUENCES.test(type))
      .map(({ id, position, type, time, user, data }): Change => {
        const { reason, sessionId, rejectionLimit, stageName: stage, to, discarded } = data;
        const change = { id, position, type, time, user, reason };
        // A workflow's events also hold its variables, which may have any of these names.
        if (of !== 'workflow') return { ...change, sessionId, rejectionLimit };
        if (type === 'workflow:rejected') return { ...change, stage, to };
        return type === 'workflow:cancelled' ? { ...change, stage, discarded } : { ...change, stage };
      });
    return { items };
  }
}
