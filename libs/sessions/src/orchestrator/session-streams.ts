import { Injectable } from '@nestjs/common';
import { isUnfinished, streamName, streamOfTask } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { ExecutionState } from '#engine';
import { groupByStream, readHistories } from '#engine/commands';
import { EventStore } from '#engine/store';
import type { BoardFact } from '#tasks';
import type { Session } from '../api/views.js';
import type { Owner } from '../owner.js';
import type { SessionFact } from '../session-facts.js';
import { foldSession } from '../session.js';
import type { SupervisedTask } from '../supervision.js';
import { taskSessionsOf } from '../task-sessions.js';
import { openSessionStarts, sessionEventsAbout } from './session-lookups.js';

/** Reads sessions from their streams, which unlike the read models are never behind. */
@Injectable()
export class SessionStreams {
  constructor(private readonly store: EventStore) {}

  async spawnedBy(execution: ExecutionState | undefined): Promise<Session | undefined> {
    const id = execution?.steps[0]?.output?.sessionId;
    if (typeof id !== 'string') return undefined;
    return foldSession(await this.store.readStreams<SessionFact>(streamName('session', id)))?.session;
  }

  async agentsOf(workflowId: string): Promise<{ owner: Owner; session: Session }[]> {
    const starts = (await openSessionStarts(this.store)).flatMap(({ data: { sessionId, owner } }) =>
      owner?.of === 'stage' && owner.subject === workflowId ? { sessionId, owner } : [],
    );
    const histories = await readHistories<SessionFact>(
      this.store,
      starts.map(({ sessionId }) => streamName('session', sessionId)),
    );
    return starts.flatMap(({ sessionId, owner }) => {
      const session = foldSession(histories.get(sessionId) ?? [])?.session;
      return session && isUnfinished(session.status) ? { owner, session } : [];
    });
  }

  async sessionsOf(...subjects: string[]): Promise<Session[]> {
    return [...groupByStream(await this.sessionEvents(...subjects)).values()].flatMap(
      (history) => foldSession(history)?.session ?? [],
    );
  }

  async supervised(subject: string): Promise<SupervisedTask> {
    // The sessions are read first, so a session that is seen to have ended is never seen without its moves.
    const sessionEvents = await this.sessionEvents(subject);
    const events = await this.store.readSubject<BoardFact>(streamOfTask(subject), subject);
    return { events, sessions: taskSessionsOf(events, sessionEvents) };
  }

  /** A session of a chain or a workflow may have the same subject as a task. */
  private async sessionEvents(...subjects: string[]): Promise<HooklineEvent<SessionFact>[]> {
    return (await sessionEventsAbout(this.store, ...subjects)).filter(
      ({ data }) => data.taskId !== undefined,
    );
  }
}
