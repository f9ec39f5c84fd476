import { Injectable } from '@nestjs/common';
import {
  causedByEvent,
  DEFINITIONS_STREAM,
  HooklineError,
  idInStream,
  isInStream,
  isOnBoard,
  streamName,
} from '#contracts';
import type { DefinitionFact, HooklineEvent } from '#contracts';
import { derivedId, EventStore } from '#engine/store';
import type { Definitions } from '#hooks';
import { AgentCalls } from '../../../../libs/agent-hooks/src/orchestrator/agent-calls.js';
import { guardNotice, noticeOf } from '../../../../libs/attention/src/orchestrator/notices.js';
import type { ExecutionEnd } from '../../../../libs/engine/src/execution.js';
import { asHookline } from '../../../../libs/engine/src/http/caller.js';
import type { Caller } from '../../../../libs/engine/src/http/caller.js';
import { RouteBus } from '../../../../libs/engine/src/http/route-bus.js';
import { IssueRecords } from '../../../../libs/github/src/orchestrator/issue-records.js';
import { MESSAGE_ROUTES } from '../../../../libs/sessions/src/api/routes.js';
import { Supervisor } from '../../../../libs/sessions/src/orchestrator/supervisor.js';
import type { SessionFact } from '../../../../libs/sessions/src/session-facts.js';
import { isAutostarted } from '../../../../libs/tasks/src/autostarted.js';
import { findTask, isComplete, isTaskFact } from '../../../../libs/tasks/src/board.js';
import type { BoardFact, ChainData } from '../../../../libs/tasks/src/board.js';
import type { ChainDependents } from '../../../../libs/tasks/src/orchestrator/chain-dependents.js';
import { Transitions } from '../../../../libs/tasks/src/orchestrator/transitions.js';
import { Workflows } from '../../../../libs/workflows/src/orchestrator/workflows.js';
import { endsGuard } from './decided-event.js';
import type { DecidedEvent } from './decided-event.js';

/** What the process manager knows, as of the event that it has reached. */
export interface ProcessState {
  definitions: Definitions;
  dependents: ChainDependents;
  /**
   * The subjects that have had a session; the events of all others cost the supervisor nothing. Each has the position
   * up to which its latest review found nothing to do, if it did.
   */
  withSessions: Map<string, number | undefined>;
}

/** The reactions to an event. Each checks the current state or has an idempotency key, so it takes effect once. */
@Injectable()
export class Reactions {
  constructor(
    private readonly store: EventStore,
    private readonly routes: RouteBus,
    private readonly transitions: Transitions,
    private readonly workflows: Workflows,
    private readonly supervisor: Supervisor,
    private readonly issues: IssueRecords,
    private readonly agentCalls: AgentCalls,
  ) {}

  async to(event: DecidedEvent, state: ProcessState): Promise<void> {
    const { definitions, dependents } = state;
    // The supervisor comes first, so that guards that have passed cannot move a task for a session that was stopped.
    await this.supervise(event, state);
    if (isInStream(event, 'execution')) {
      await this.toEnding(event, state);
    } else if (event.stream === DEFINITIONS_STREAM) {
      await this.tell(event, guardNotice(event as DefinitionFact, definitions));
      definitions.apply(event as DefinitionFact);
      if (event.type === 'hook:work-resumed') await this.toResume(event, state);
    } else {
      await this.tell(event, noticeOf(event));
      if (isOnBoard(event)) await this.toBoard(event as HooklineEvent<BoardFact>, state);
      if (isInStream(event, 'session')) await this.toSession(event as HooklineEvent<SessionFact>);
      if (event.type === 'workflow:started') dependents.addWorkflow(event);
    }
  }

  private async toEnding(event: DecidedEvent, { definitions }: ProcessState): Promise<void> {
    const { awaitedBy: stream, eventId } = event.data as ExecutionEnd;
    if (stream === undefined) return;
    if (isInStream({ stream }, 'agent')) return this.agentCalls.settle(stream, eventId, definitions.config);
    if (isInStream({ stream }, 'workflow'))
      return this.workflows.proceed(following(event), idInStream({ stream }));
    if (isOnBoard({ stream })) await this.transitions.settle(stream, eventId);
  }

  private async toBoard(
    event: HooklineEvent<BoardFact>,
    { definitions, dependents }: ProcessState,
  ): Promise<void> {
    if (event.type === 'chain:created') dependents.addChain(event);
    if (event.type === 'task:landed' && definitions.config.github.issues)
      await this.issues.close(following(event, 'close issue'), event);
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
      type: 'hook:work-paused',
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
    const { workflowId } = event.data;
    if (workflowId !== undefined) await this.workflows.proceed(following(event), workflowId);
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

  private async supervise(event: DecidedEvent, { definitions, withSessions }: ProcessState): Promise<void> {
    const { type, subject, position } = event;
    if (subject === undefined || !(type === 'session:created' || withSessions.has(subject))) return;
    const reviewedTo = withSessions.get(subject);
    const isNews =
      reviewedTo === undefined ||
      (position > reviewedTo && (isOnBoard(event) || isInStream(event, 'session')));
    // A guard's end is handled beside the earlier events of its batch, so it neither trusts that position nor sets it.
    if (endsGuard(event)) await this.supervisor.review(subject, definitions.config);
    else if (isNews) {
      withSessions.set(subject, undefined);
      withSessions.set(subject, await this.supervisor.review(subject, definitions.config));
    }
  }

  private async tell(event: DecidedEvent, content: string | undefined, about = ''): Promise<void> {
    if (content === undefined) return;
    const metadata = { eventId: event.id, eventType: event.type, subject: event.subject };
    await this.routes.send(MESSAGE_ROUTES, 'POST /v1/sessions/:target/messages', {
      caller: following(event, `tell ${about}`),
      target: 'control',
      body: { content, metadata },
    });
  }
}

function following(event: DecidedEvent, once?: string): Caller {
  return asHookline(causedByEvent(event), undefined, once && derivedId(event.id, once));
}
