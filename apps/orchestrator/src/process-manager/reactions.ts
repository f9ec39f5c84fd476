import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import {
  boardStream,
  causedByEvent,
  DEFINITIONS_STREAM,
  HooklineError,
  idInStream,
  isInStream,
  isOnBoard,
  streamName,
  taskSubject,
} from '#contracts';
import type { DefinitionFact, HooklineEvent } from '#contracts';
import { isAutostarted } from '#hooks';
import type { Definitions } from '#hooks';
import { abandonSession, findTask, foldSession, isComplete, isTaskFact } from '#lifecycle';
import type { BoardFact, ChainData, ExecutionEnd, SessionFact, TaskFact, WorkflowFact } from '#lifecycle';
import { derivedId, EventStore } from '#store';
import { asHookline } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { Boards } from '../deciding/boards.js';
import { Decisions } from '../deciding/decisions.js';
import { PostMessage } from '../sessions/sessions.commands.js';
import { Transitions } from '../tasks/transitions.js';
import { Workflows } from '../workflows/workflows.js';
import type { ChainDependents } from './chain-dependents.js';
import type { DecidedEvent } from './decided-event.js';
import { guardNotice, noticeOf } from './notices.js';

/** What the process manager knows, as of the event that it has reached. */
export interface ProcessState {
  definitions: Definitions;
  dependents: ChainDependents;
}

/** The reactions to an event. Each checks the current state or has an idempotency key, so it takes effect once. */
@Injectable()
export class Reactions {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly decisions: Decisions,
    private readonly commands: CommandBus,
    private readonly transitions: Transitions,
    private readonly workflows: Workflows,
  ) {}

  async to(event: DecidedEvent, { definitions, dependents }: ProcessState): Promise<void> {
    if (isInStream(event, 'execution')) {
      await this.toEnding(event, event.data as ExecutionEnd);
    } else if (event.stream === DEFINITIONS_STREAM) {
      await this.tell(event, guardNotice(event as DefinitionFact, definitions));
      definitions.apply(event as DefinitionFact);
      if (event.type === 'hook:resumed') await this.toResume(event, { definitions, dependents });
    } else {
      await this.tell(event, noticeOf(event));
      if (isOnBoard(event))
        await this.toBoard(event as HooklineEvent<BoardFact>, { definitions, dependents });
      if (isInStream(event, 'session')) await this.toSession(event as HooklineEvent<SessionFact>);
      if (isInStream(event, 'workflow'))
        await this.toWorkflow(event as HooklineEvent<WorkflowFact>, dependents);
    }
  }

  private async toEnding(event: DecidedEvent, { awaitedBy: stream, eventId }: ExecutionEnd): Promise<void> {
    if (stream === undefined) return;
    if (isInStream({ stream }, 'workflow'))
      return this.workflows.proceed(following(event), idInStream({ stream }));
    if (isOnBoard({ stream })) await this.transitions.settle(stream, eventId);
  }

  private async toBoard(
    event: HooklineEvent<BoardFact>,
    { definitions, dependents }: ProcessState,
  ): Promise<void> {
    if (event.type === 'chain:created') dependents.addChain(event);
    if (event.type === 'hook:refused' && event.data.sessionId)
      await this.checkAbandoned(event, event.data.sessionId);
    if (event.type === 'task:reopened' && event.data.chainId !== undefined)
      await this.transitions.stopStaleGuards(event.data.chainId);
    // An import starts no dependent chain, but a workflow's gate must still notice a chain that was imported as done.
    const isImport = isTaskFact(event) && event.data.imported;
    if (event.type !== 'chain:completed' && event.type !== 'chain:approved' && !isImport) return;

    const { chain } = event.data as Partial<ChainData>;
    if (!chain || !isComplete(chain)) return;
    const { chains, workflows } = dependents.of(chain.id);
    for (const id of isImport || definitions.isPaused ? [] : chains) await this.startDependent(event, id);
    for (const id of new Set([...workflows, chain.workflowId ?? []].flat()))
      await this.workflows.proceed(following(event), id);
  }

  /** Starts the chains whose last dependency completed during the pause. */
  private async toResume({ position }: DecidedEvent, state: ProcessState): Promise<void> {
    const paused = await this.store.read({
      type: 'hook:paused',
      after: position,
      descending: true,
      limit: 1,
    });
    const during = { after: paused.events[0]?.position, through: position, decided: true };
    for await (const events of this.store.pages({
      ...during,
      triggers: ['chain:completed', 'chain:approved'],
    }))
      for (const event of events) await this.toBoard(event as HooklineEvent<BoardFact>, state);
  }

  private async toSession(event: HooklineEvent<SessionFact>): Promise<void> {
    if (!['session:completed', 'session:failed', 'session:cancelled'].includes(event.type)) return;
    const { sessionId, taskId, workflowId } = event.data;
    if (taskId !== undefined) await this.checkAbandoned(event, sessionId);
    if (workflowId !== undefined) await this.workflows.proceed(following(event), workflowId);
  }

  private async toWorkflow(event: HooklineEvent<WorkflowFact>, dependents: ChainDependents): Promise<void> {
    if (event.type === 'workflow:started') dependents.addWorkflow(event);
    if (['stage:exited', 'workflow:rejected', 'workflow:cancelled'].includes(event.type)) {
      await this.workflows.proceed(following(event), idInStream(event));
    }
  }

  private async startDependent(event: DecidedEvent, id: string): Promise<void> {
    try {
      await this.transitions.request(
        following(event, `start ${id}`),
        {
          stream: () => streamName('chain', id),
          move: async (board, { config }) => {
            const start = board.started ? undefined : await this.transitions.startOfChain(board, id);
            // A task that `autostart` starts must wait for a free place.
            const isLeft =
              start &&
              board.chain?.workflowId === undefined &&
              isAutostarted(config, findTask(board, start.subject).task, board.chain);
            return isLeft ? undefined : start;
          },
        },
        true,
      );
    } catch (error) {
      if (!(error instanceof HooklineError)) throw error;
      await this.tell(event, `Chain ${id} waits no longer, but ${error.message}.`, id);
    }
  }

  private async checkAbandoned(event: DecidedEvent, sessionId: string): Promise<void> {
    await this.decisions.make<SessionFact>(following(event), {
      stream: () => streamName('session', sessionId),
      decide: async (history) => {
        const [state, created] = [foldSession(history), history[0]];
        if (!state || !created || state.session.taskId === undefined) return [];
        const { taskId, chainId } = state.session;
        const { board } = await this.boards.read(boardStream(taskId, chainId));
        if (abandonSession(state, board, []).length === 0) return [];
        // Only the first of a task's events is not a move, so two are enough to tell whether it has moved.
        const { events } = await this.store.read({
          after: created.position,
          subject: taskSubject(taskId, chainId),
          type: 'task:*',
          decided: true,
          limit: 2,
        });
        return abandonSession(state, board, events as HooklineEvent<TaskFact>[]);
      },
    });
  }

  private async tell(event: DecidedEvent, content: string | undefined, about = ''): Promise<void> {
    if (content === undefined) return;
    const metadata = { eventId: event.id, eventType: event.type, subject: event.subject };
    await this.commands.execute(
      new PostMessage(following(event, `tell ${about}`), 'control', { content, metadata }),
    );
  }
}

function following(event: DecidedEvent, once?: string): Caller {
  return asHookline(causedByEvent(event), undefined, once && derivedId(event.id, once));
}
