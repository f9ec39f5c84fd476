import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { BeforeApplicationShutdown } from '@nestjs/common';
import { causedByEvent, HooklineError } from '#contracts';
import type { HooklineEvent, HookRequest } from '#contracts';
import { guardsOf } from '#hooks';
import { foldBoard, requestMove, settleMove } from '#lifecycle';
import type { Board, BoardFact, Guarded, Guarding, Move, Verdict } from '#lifecycle';
import { derivedId, EventStore } from '#store';
import { asHookline } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { Decisions } from '../deciding/decisions.js';
import type { Decided } from '../deciding/decisions.js';
import { DefinitionsInForce } from '../deciding/definitions-in-force.js';
import { Streams } from '../deciding/streams.js';

export interface MoveRequest {
  stream: () => string | Promise<string>;
  /** None when there is nothing to do. */
  move: (board: Board, rules: Guarded) => Move | undefined;
}

const LONGEST_PAUSE_MS = 250;

/** Makes the transitions of tasks and chains, through their guards. */
@Injectable()
export class Moves implements BeforeApplicationShutdown {
  private isStopping = false;

  constructor(
    private readonly store: EventStore,
    private readonly decisions: Decisions,
    private readonly definitions: DefinitionsInForce,
    private readonly streams: Streams,
  ) {}

  /** Answers once the move is committed, and throws if a guard refuses it. Nothing is held while the guards run. */
  async make(caller: Caller, request: MoveRequest): Promise<Decided<BoardFact>> {
    const { decided, waiting } = await this.request(caller, request);
    if (!waiting) return decided;

    const isRepeat = decided.receipts.some(({ duplicate }) => duplicate);
    const { verdict, outcome, wasWaitedFor } = await this.verdictOn(waiting, caller);
    if (verdict.type === 'hook:passed') {
      const receipts = outcome.map(({ id, type, position }) => ({ id, type, position, duplicate: isRepeat }));
      return { events: outcome, receipts };
    }
    // A refusal changed nothing, so its key is not used up: the retry of an action asks the guards again.
    if (isRepeat && !wasWaitedFor) return this.make({ ...caller, commandId: derivedId(verdict.id) }, request);
    throw new HooklineError('transition-refused', verdict.data.reason, { guards: verdict.data.guards });
  }

  /** Commits the move or asks for its guards, and waits for nothing. */
  async request(
    caller: Caller,
    request: MoveRequest,
    automatic?: true,
  ): Promise<{ decided: Decided<BoardFact>; waiting?: { stream: string; ticket: number } }> {
    let joined: { stream: string; ticket: number } | undefined;
    let stream = '';
    const decided = await this.decisions.make<BoardFact>(caller, {
      stream: async () => (stream = await request.stream()),
      decide: async (history, now) => {
        const board = foldBoard(history);
        const rules = await this.rules(board, now, caller.user);
        const move = request.move(board, rules);
        if (!move) return [];
        const pending = board.pending.get(move.subject);
        if (pending && isAmongGuards(caller, history, pending.number)) {
          throw new HooklineError(
            'conflict',
            `a guard cannot move ${move.subject}, whose transition is waiting for it`,
          );
        }
        joined = pending && { stream, ticket: pending.ticket };
        return requestMove(board, move, { sessionId: caller.scope?.sessionId, automatic }, rules);
      },
    });
    const [first] = decided.events;
    const own = first?.type === 'hook:requested' && {
      stream: first.stream ?? stream,
      ticket: first.data.guarding.ticket,
    };
    return { decided, waiting: own || joined };
  }

  /** Commits or refuses a move once its guards have ended. It is safe to call at any time, and again. */
  async settle(request: HooklineEvent<HookRequest<{ guarding: Guarding }>>): Promise<void> {
    const { stream = '', user, data } = request;
    await this.decisions.make<BoardFact>(asHookline(causedByEvent(request), user), {
      stream: () => stream,
      decide: async (history, now) => {
        const board = foldBoard(history);
        const pending = board.pending.get(data.guarding.move.subject);
        if (pending?.number !== data.number) return [];
        const runs = pending.hooks.map(({ id }) => ({ number: pending.number, hookId: id }));
        return settleMove(
          board,
          pending,
          await this.streams.requested(stream, runs),
          await this.rules(board, now, user),
        );
      },
    });
  }

  beforeApplicationShutdown(): void {
    this.isStopping = true;
  }

  private async rules(board: Board, now: string, user: string | undefined): Promise<Guarded> {
    const [{ index, config }, waitsFor] = await Promise.all([
      this.definitions.read(),
      this.streams.waitsFor(board),
    ]);
    return {
      now,
      waitsFor,
      rejectionLimit: config.limits.rejections,
      guardsOf: (fact) => guardsOf({ ...fact, time: now, user }, index),
    };
  }

  private async verdictOn(
    { stream, ticket }: { stream: string; ticket: number },
    { hasHungUp }: Caller,
  ): Promise<{
    verdict: HooklineEvent<Verdict>;
    outcome: HooklineEvent<BoardFact>[];
    wasWaitedFor: boolean;
  }> {
    for (let version = 0, pause = 10; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      const events = await this.store.readStreamAfter<BoardFact>(stream, version);
      const verdict = events.find(
        (event): event is HooklineEvent<Verdict> =>
          (event.type === 'hook:passed' || event.type === 'hook:refused') && event.data.ticket === ticket,
      );
      if (verdict) {
        const outcome = events.filter(
          ({ causationid, executionid }) => causationid === verdict.id && executionid === verdict.executionid,
        );
        return { verdict, outcome, wasWaitedFor: version > 0 };
      }
      if (this.isStopping || hasHungUp?.()) {
        throw new HooklineError(
          'unavailable',
          'the server is stopping; the guards still count, and the same request joins them',
        );
      }
      version += events.length;
      await sleep(pause);
    }
  }
}

/** Joining the request that waits for it would leave a guard waiting for itself. */
function isAmongGuards({ scope }: Caller, history: HooklineEvent<BoardFact>[], number: number): boolean {
  const request = history.find((event) => event.type === 'hook:requested' && event.data.number === number);
  return scope !== undefined && scope.cause.causationid === request?.id;
}
