import { Injectable } from '@nestjs/common';
import { HooklineError } from '#contracts';
import type { Draft, Fact, HooklineEvent } from '#contracts';
import { drafts, EventStore } from '#engine/store';
import type { Receipt } from '../api/views.js';
import type { Decider, Decision, StreamEvent, StreamFold } from '../decider.js';
import type { Caller } from '../http/caller.js';
import { evolved, Snapshots } from './snapshots.js';
import type { Snapshot } from './snapshots.js';

export const SOURCE = 'hookline/orchestrator';

type AnyFact = Fact<string, unknown>;

export interface CommandRequest<State, Command, Prefetched = undefined> {
  /** A function is for a name that must be looked up. A repeated command gets its first answer even if that now fails. */
  stream: string | (() => string | Promise<string>);
  /** A read that starts with the stream's own, and so can share its statement. */
  prefetch?: () => Promise<Prefetched>;
  /**
   * Does the I/O that the rule needs, and returns the command, or `undefined` when there is nothing to do. It is called
   * again after a conflict, and also for a repeated command, whose facts are then dropped.
   */
  gather: (
    state: State,
    now: string,
    prefetched: Prefetched,
  ) => Command | undefined | Promise<Command | undefined>;
  /** The dispatcher supervises this stream until it ends. */
  opens?: true;
}

export interface Decided<F extends AnyFact, Answer = unknown> {
  events: HooklineEvent<F>[];
  receipts: Receipt[];
  answer?: Answer;
}

interface Turn<State, F extends AnyFact> {
  fold: StreamFold<State, F>;
  caller: Caller;
  decide: (state: State, now: string) => Promise<Decision<F, unknown>>;
  opens?: true;
  /** The cached state when the command arrived. Without it, the command is run alone, on a fresh read. */
  known?: Snapshot<State>;
  /** Resolves with `undefined` on a conflict. */
  resolve: (decided: Decided<F> | undefined) => void;
  reject: (error: unknown) => void;
}

interface Outcome<State, F extends AnyFact> {
  turn: Turn<State, F>;
  drafted: Draft<F>[];
  events: StreamEvent<F>[];
  answer?: unknown;
  failure?: { error: unknown };
}

const MAX_TRIES = 100;
const MAX_IN_A_COMMIT = 32;

/**
 * Runs a command: reads its stream, gathers, decides, and appends if the stream has not moved; if it has, starts again.
 * One stream's commands take turns in this process, so only another writer can cause a conflict. Those that queue for a
 * cached stream share their commit, so a busy chain is not limited to one command for each round trip.
 */
@Injectable()
export class CommandRunner {
  private readonly queues = new Map<string, object[]>();

  constructor(
    private readonly store: EventStore,
    private readonly snapshots: Snapshots,
  ) {}

  /** The append refuses an id that is taken, so a repeat is looked for only when the command has appended nothing. */
  async run<State, const Command, F extends AnyFact, Answer, Prefetched = undefined>(
    decider: Decider<State, Command, F, Answer>,
    caller: Caller,
    request: CommandRequest<State, Command, Prefetched>,
  ): Promise<Decided<F, Answer>> {
    try {
      const decided = await this.untilNoConflict(decider, caller, request);
      return decided.events.length > 0 ? decided : ((await this.firstRunOf<F>(caller)) ?? decided);
    } catch (error) {
      const first = error instanceof HooklineError && (await this.firstRunOf<F>(caller));
      if (first) return first;
      throw error;
    }
  }

  private async untilNoConflict<State, Command, F extends AnyFact, Answer, Prefetched>(
    decider: Decider<State, Command, F, Answer>,
    caller: Caller,
    { stream: named, prefetch, gather, opens }: CommandRequest<State, Command, Prefetched>,
  ): Promise<Decided<F, Answer>> {
    const stream = typeof named === 'string' ? named : await named();
    const [onArrival, prefetched] = await Promise.all([
      decider.sizeOf && this.snapshots.read(decider, stream),
      prefetch?.(),
    ]);
    const decide = async (state: State, now: string): Promise<Decision<F, Answer>> => {
      const command = await gather(state, now, prefetched as Prefetched);
      return command === undefined ? [] : decider.decide(state, command, now);
    };
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const known = tries === 0 ? onArrival : undefined;
      const decided = await new Promise<Decided<F> | undefined>((resolve, reject) => {
        void this.enqueue(stream, { fold: decider, caller, decide, opens, known, resolve, reject });
      });
      const result = decided ?? (await this.firstRunOf<F>(caller));
      if (result) return result as Decided<F, Answer>;
    }
    throw new HooklineError('conflict', `${stream} is changing too fast for this command; try again`);
  }

  /** The first turn on a stream creates the queue, and works through it. */
  private async enqueue<State, F extends AnyFact>(stream: string, turn: Turn<State, F>): Promise<void> {
    if (this.queues.get(stream)?.push(turn)) return;
    const queue = [turn];
    this.queues.set(stream, queue);
    while (queue.length > 0) {
      const batch = takeBatch(queue);
      await this.commit(stream, batch).catch((error: unknown) => {
        for (const { reject } of batch) reject(error);
      });
    }
    this.queues.delete(stream);
  }

  /** No command is answered before the commit, since even a refusal may rest on the facts of one before it. */
  private async commit<State, F extends AnyFact>(stream: string, batch: Turn<State, F>[]): Promise<void> {
    const [{ fold, known, opens }] = batch as [Turn<State, F>];
    let snapshot = known
      ? batch.reduce(
          (latest, turn) => (turn.known && turn.known.version > latest.version ? turn.known : latest),
          this.snapshots.cached(fold, stream),
        )
      : await this.snapshots.read(fold, stream);
    const { version } = snapshot;
    const outcomes: Outcome<State, F>[] = [];
    for (const turn of batch) {
      try {
        const { drafted, answer } = await draftTurn(turn, snapshot.state);
        const events = drafted.map((each, index) => ({
          ...each,
          stream,
          streamversion: snapshot.version + index + 1,
        }));
        snapshot = evolved(fold, snapshot, events);
        outcomes.push({ turn, drafted, events, answer });
      } catch (error) {
        outcomes.push({ turn, drafted: [], events: [], failure: { error } });
      }
    }

    const events = outcomes.flatMap(({ drafted }) => drafted);
    const stored =
      events.length === 0
        ? []
        : await this.store.append({ events, stream: { name: stream, version, open: opens } });
    if (stored) this.snapshots.keep(fold, stream, snapshot);
    for (const outcome of outcomes) settleTurn(outcome, stored?.splice(0, outcome.events.length));
  }

  private async firstRunOf<F extends AnyFact>({ commandId }: Caller): Promise<Decided<F, never> | undefined> {
    const first = commandId === undefined ? undefined : (await this.store.byIds([commandId])).get(commandId);
    if (first?.stream === undefined) return undefined;
    const since = await this.store.readStreamAfter<F>(first.stream, (first.streamversion ?? 1) - 1);
    const events = since.filter(
      ({ id, causationid, executionid, source }) =>
        id === first.id ||
        (causationid === first.id && executionid === first.executionid && source === SOURCE),
    );
    return {
      events,
      receipts: events.map(({ id, type, position }) => ({ id, type, position, duplicate: true })),
    };
  }
}

async function draftTurn<State, F extends AnyFact>(
  { caller, decide }: Turn<State, F>,
  state: State,
): Promise<{ drafted: Draft<F>[]; answer?: unknown }> {
  const time = new Date().toISOString();
  const decision = await decide(state, time);
  const { facts, answer } = Array.isArray(decision) ? { facts: decision } : decision;
  const { commandId: id, scope, user } = caller;
  return { drafted: drafts(facts, { source: SOURCE, time, id, cause: scope?.cause, user }), answer };
}

/** There are no receipts after a conflict. */
function settleTurn<State, F extends AnyFact>(
  { turn, events, answer, failure }: Outcome<State, F>,
  receipts: Receipt[] | undefined,
): void {
  if (!receipts) turn.resolve(undefined);
  else if (failure) turn.reject(failure.error);
  else {
    const committed = events.map((event, index) => ({
      ...event,
      position: (receipts[index] as Receipt).position,
    }));
    turn.resolve({ events: committed, receipts, answer });
  }
}

/**
 * A command that has had a conflict is committed alone, as it may have caused it. Commands with the same id go in
 * separate commits.
 */
function takeBatch<State, F extends AnyFact>(queue: Turn<State, F>[]): Turn<State, F>[] {
  const keys = new Set<string | undefined>();
  let length = 0;
  for (const { known, caller } of queue.slice(0, MAX_IN_A_COMMIT)) {
    if (!known || (caller.commandId !== undefined && keys.has(caller.commandId))) break;
    keys.add(caller.commandId);
    length++;
  }
  return queue.splice(0, Math.max(length, 1));
}
