import { Injectable } from '@nestjs/common';
import { causedByEvent, HooklineError, isRunRequest, requestedRuns, streamName, targetOf } from '#contracts';
import type { Landing, Step } from '#contracts';
import { CommandRunner, JobControl, requestedExecutions } from '#engine/commands';
import type { CommandRequest, Decided } from '#engine/commands';
import { asHookline } from '#engine/http';
import type { Caller } from '#engine/http';
import { derivedId, EventStore, requestedExecutionId } from '#engine/store';
import { guardsOf } from '#hooks';
import type { Definitions } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { BOARD } from '../board-decider.js';
import type { BoardCommand, BoardState, GuardRequest } from '../board-decider.js';
import { findTask } from '../board.js';
import type { Board, BoardFact, TaskTransition, Transition } from '../board.js';
import { startOfNextTask } from '../chain-decisions.js';
import type { GuardContext } from '../guards.js';
import { AgentMessages } from './agent-messages.js';
import { Boards } from './boards.js';
import { Dependencies } from './dependencies.js';
import { Verdicts } from './verdicts.js';

export interface TransitionRequest {
  stream: CommandRequest<BoardState, BoardCommand>['stream'];
  move: (board: Board, definitions: Definitions) => Transition | undefined | Promise<Transition | undefined>;
  /** The caller is an agent that uses a person's token. */
  asAgent?: boolean;
}

export abstract class CommitSteps {
  abstract stepFor(board: Board, move: TaskTransition, landing: Landing | undefined): Step | undefined;
}

@Injectable()
export class Transitions {
  constructor(
    private readonly boards: Boards,
    private readonly runner: CommandRunner,
    private readonly store: EventStore,
    private readonly definitions: CurrentDefinitions,
    private readonly jobs: JobControl,
    private readonly verdicts: Verdicts,
    private readonly dependencies: Dependencies,
    private readonly commits: CommitSteps,
    private readonly messages: AgentMessages,
  ) {}

  /** Answers once the transition is committed, and throws if a guard refuses it. No lock is held while the guards run. */
  async make(caller: Caller, request: TransitionRequest): Promise<Decided<BoardFact>> {
    const { decided, waiting } = await this.request(caller, request);
    if (!waiting) return decided;

    const isRepeat = decided.receipts.some(({ duplicate }) => duplicate);
    const isNew = decided.events.length > 0 && !isRepeat;
    const { verdict, outcome, wasWaitedFor } = await this.verdicts.waitFor(waiting, isNew, caller.hasHungUp);
    if (verdict.type === 'hook:passed') {
      const receipts = outcome.map(({ id, type, position }) => ({ id, type, position, duplicate: isRepeat }));
      return { events: outcome, receipts };
    }
    // A refusal changed nothing, so its key is not used up: the retry of an action asks the guards again.
    if (isRepeat && !wasWaitedFor) return this.make({ ...caller, commandId: derivedId(verdict.id) }, request);
    throw new HooklineError('transition-refused', verdict.data.reason, { guards: verdict.data.guards });
  }

  async request(
    caller: Caller,
    request: TransitionRequest,
    automatic?: true,
  ): Promise<{ decided: Decided<BoardFact>; waiting?: GuardRequest }> {
    const { answer: joined, ...decided } = await this.runner.run(BOARD, caller, {
      stream: request.stream,
      prefetch: () => this.definitions.read(),
      gather: async ({ board }, now, definitions) => {
        const move = await request.move(board, definitions);
        if (!move) return undefined;
        const { scope, user } = caller;
        const byPerson = (move.verb === 'approve' && !scope && !automatic && !request.asAgent) || undefined;
        return {
          do: 'request',
          move,
          asker: { sessionId: scope?.sessionId, automatic, byPerson },
          causationId: scope?.cause.causationid,
          isPaused: definitions.isPaused,
          context: await this.guardContext(board, move, now, definitions, {
            user,
            sessionId: scope?.sessionId,
          }),
        };
      },
    });
    const [first] = decided.events;
    if (!first) return { decided, waiting: joined };
    return { decided, waiting: isRunRequest(first) ? first : undefined };
  }

  /** Safe to call at any time, and repeatedly: nothing happens until the guards have ended. */
  async settle(stream: string, requestId: string): Promise<void> {
    const findIn = ({ requests }: BoardState): GuardRequest | undefined =>
      [...requests.values()].find(({ id }) => id === requestId);
    const request = findIn(this.boards.cached(stream)) ?? findIn(await this.boards.read(stream));
    if (!request) return;

    const { number, guarding } = request.data;
    const executions = await requestedExecutions(
      this.store,
      stream,
      requestedRuns(request).map(({ id }) => ({ number, hookId: id })),
    );
    const { events } = await this.runner.run(BOARD, asHookline(causedByEvent(request), request.user), {
      stream,
      prefetch: () => this.definitions.read(),
      gather: async ({ board }, now, definitions) => {
        const asker = { user: request.user, sessionId: guarding.sessionId };
        const context = await this.guardContext(board, guarding.move, now, definitions, asker);
        return { do: 'settle', subject: guarding.move.subject, number, executions, context };
      },
    });
    this.verdicts.tell(events);
  }

  /** The start of a chain's next task. A chain that waits for others has none now, and starts by itself later. */
  async startOfChain(board: Board, id: string, reason?: string): Promise<Transition | undefined> {
    if ((await this.boards.waitsFor(board)).length > 0) return undefined;
    return startOfNextTask(board, id, reason, await this.dependencies.statusesOnOtherBoards(board));
  }

  /** A chain's own transition will be refused once its tasks have changed, so its guards must not go on to merge it. */
  async stopStaleGuards(chainId: string): Promise<void> {
    const stream = streamName('chain', chainId);
    const pending = (await this.boards.read(stream)).board.pending.get(chainId);
    if (!pending?.isStale) return;
    // Guards run in order, so stopping the first would start the second.
    for (const { id } of pending.hooks.toReversed())
      await this.jobs.stop(streamName('execution', requestedExecutionId(stream, pending.number, id)));
  }

  private async guardContext(
    board: Board,
    { verb, subject }: Transition,
    now: string,
    { index, config }: Definitions,
    { user, sessionId }: { user?: string; sessionId?: string },
  ): Promise<GuardContext> {
    const isStart = verb === 'start' || verb === 'take';
    const target = config.landing && targetOf(board.chain, config.landing);
    return {
      now,
      waitsFor: isStart ? await this.boards.waitsFor(board) : [],
      others: isStart
        ? await this.dependencies.statusesOnOtherBoards(board, [findTask(board, subject).task])
        : undefined,
      target,
      landsPerChain: config.landing?.per === 'chain',
      hasUnreadMessage:
        verb === 'submit' && sessionId !== undefined && (await this.messages.hasUnread(sessionId)),
      commitStepOf: (current, move) => this.commits.stepFor(current, move, config.landing),
      rejectionLimit: config.limits.rejections,
      guardsOf: (fact) => guardsOf({ ...fact, time: now, user }, index),
    };
  }
}
