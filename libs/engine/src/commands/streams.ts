import { Injectable } from '@nestjs/common';
import { idInStream, isUnfinished, streamName, streamOfTask } from '#contracts';
import type { Fact, HooklineEvent } from '#contracts';
import { EventStore, requestedExecutionId } from '#engine/store';
import type { Session } from '../../../sessions/src/api/views.js';
import type { SessionFact, SessionStart } from '../../../sessions/src/session-facts.js';
import { foldSession } from '../../../sessions/src/session.js';
import type { SupervisedTask } from '../../../sessions/src/supervision.js';
import { taskSessionsOf } from '../../../sessions/src/task-sessions.js';
import { isComplete } from '../../../tasks/src/board.js';
import type { Board, BoardFact } from '../../../tasks/src/board.js';
import { Boards } from '../../../tasks/src/orchestrator/boards.js';
import type { WorkflowContext } from '../../../workflows/src/workflow-context.js';
import { foldExecution } from '../execution.js';
import type { ExecutionFact, ExecutionState } from '../execution.js';

/** What a decision needs from streams other than its own. Unlike a read model, a stream is never behind. */
@Injectable()
export class Streams {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
  ) {}

  /** By id; a chain that does not exist is left out. */
  async chains(ids: string[]): Promise<Map<string, Board>> {
    const snapshots = await Promise.all(ids.map((id) => this.boards.read(streamName('chain', id))));
    return new Map(snapshots.flatMap(({ board }) => (board.chain ? [[board.chain.id, board]] : [])));
  }

  /** The chains that must complete before this one may start. */
  async waitsFor({ chain, started }: Board): Promise<string[]> {
    const dependsOn = started ? [] : (chain?.dependsOn ?? []);
    const boards = await this.chains(dependsOn);
    return dependsOn.filter((id) => !isComplete(boards.get(id)?.chain));
  }

  /** The executions of a stream's requests; `undefined` for one that the dispatcher has not started yet. */
  async requested(
    stream: string,
    runs: { number: number; hookId: string }[],
  ): Promise<(ExecutionState | undefined)[]> {
    const ids = runs.map(({ number, hookId }) => requestedExecutionId(stream, number, hookId));
    const histories = await this.histories<ExecutionFact>(ids.map((id) => streamName('execution', id)));
    return ids.map((id) => foldExecution(histories.get(id) ?? []));
  }

  /** The session that an execution's first action has spawned. */
  async spawnedBy(execution: ExecutionState | undefined): Promise<Session | undefined> {
    const id = execution?.steps[0]?.output?.sessionId;
    if (typeof id !== 'string') return undefined;
    return foldSession(await this.store.readStreams<SessionFact>(streamName('session', id)))?.session;
  }

  /** The unfinished sessions that a workflow's stages own. */
  async agentsOf(workflowId: string): Promise<WorkflowContext['agents']> {
    const starts = (await this.store.openSessions<SessionStart>()).flatMap(({ data: { sessionId, owner } }) =>
      owner?.of === 'stage' && owner.subject === workflowId ? { sessionId, owner } : [],
    );
    const histories = await this.histories<SessionFact>(
      starts.map(({ sessionId }) => streamName('session', sessionId)),
    );
    return starts.flatMap(({ sessionId, owner }) => {
      const session = foldSession(histories.get(sessionId) ?? [])?.session;
      return session && isUnfinished(session.status) ? { owner, session } : [];
    });
  }

  /** Every session of these tasks, oldest first. */
  async sessionsOf(...subjects: string[]): Promise<Session[]> {
    return [...byStream(await this.sessionEvents(...subjects)).values()].flatMap(
      (history) => foldSession(history)?.session ?? [],
    );
  }

  /** A task's events, and its sessions. */
  async supervised(subject: string): Promise<SupervisedTask> {
    // The sessions are read first, so a session that is seen to have ended is never seen without its moves.
    const sessionEvents = await this.sessionEvents(subject);
    const events = await this.store.readSubject<BoardFact>(streamOfTask(subject), subject);
    return { events, sessions: taskSessionsOf(events, sessionEvents) };
  }

  /** A session of a chain or a workflow may have the same subject as a task. */
  private async sessionEvents(...subjects: string[]): Promise<HooklineEvent<SessionFact>[]> {
    return (await this.store.sessionsAbout<SessionFact>(...subjects)).filter(
      ({ data }) => data.taskId !== undefined,
    );
  }

  private async histories<F extends Fact<string, unknown>>(
    streams: string[],
  ): Promise<Map<string, HooklineEvent<F>[]>> {
    return byStream(streams.length === 0 ? [] : await this.store.readStreams<F>(...streams));
  }
}

/** The events of each stream, by the id in the stream's name. */
function byStream<F extends Fact<string, unknown>>(
  events: HooklineEvent<F>[],
): Map<string, HooklineEvent<F>[]> {
  const histories = new Map<string, HooklineEvent<F>[]>();
  for (const event of events)
    if (!histories.get(idInStream(event))?.push(event)) histories.set(idInStream(event), [event]);
  return histories;
}
