import { Injectable } from '@nestjs/common';
import { HooklineError } from '#contracts';
import type { Fact, HooklineEvent, Receipt } from '#contracts';
import type { Definitions } from '#hooks';
import type { BoardFact } from '#lifecycle';
import { drafts, EventStore } from '#store';
import type { Write } from '#store';
import type { Caller } from '../access/caller.js';
import { Boards } from './boards.js';
import type { Snapshot } from './boards.js';
import { DefinitionsInForce } from './definitions-in-force.js';

export const SOURCE = 'hookline/orchestrator';

export interface Decision<F extends Fact<string, unknown>> {
  /** Found only when the command is not a repeat, since what it names may have changed since the first time. */
  stream: () => string | Promise<string>;
  decide: (history: HooklineEvent<F>[], now: string) => F[] | Promise<F[]>;
  /** The dispatcher supervises this stream until it ends. */
  opens?: true;
}

export interface BoardDecision {
  stream: () => string | Promise<string>;
  /** It is also called for a repeat of a command, whose facts are then dropped. */
  decide: (snapshot: Snapshot, now: string, definitions: Definitions) => BoardFact[] | Promise<BoardFact[]>;
}

export interface Decided<F extends Fact<string, unknown>> {
  events: HooklineEvent<F>[];
  receipts: Receipt[];
}

const MOST_TRIES = 100;

/** Runs a command: reads its stream, decides, and appends if the stream has not moved; if it has, decides again. */
@Injectable()
export class Decisions {
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly definitions: DefinitionsInForce,
  ) {}

  async make<F extends Fact<string, unknown>>(caller: Caller, decision: Decision<F>): Promise<Decided<F>> {
    const earlier = await this.earlier<F>(caller);
    if (earlier) return earlier;
    const name = await decision.stream();

    return this.inTurn(name, caller, async () => {
      const history = await this.store.readStreams<F>(name);
      if (history.some(({ id }) => id === caller.commandId)) return undefined;
      const now = new Date().toISOString();
      const stream = { name, version: history.length, open: decision.opens };
      return this.append(caller, stream, await decision.decide(history, now), now);
    });
  }

  /**
   * A command on a task or chain takes one read and one commit. The append refuses an id that is taken, so a repeat is
   * looked for only when the command has appended nothing.
   */
  async makeOnBoard(caller: Caller, decision: BoardDecision): Promise<Decided<BoardFact>> {
    let decided: Decided<BoardFact>;
    try {
      decided = await this.decideOnBoard(caller, await decision.stream(), decision);
    } catch (error) {
      const earlier = error instanceof HooklineError && (await this.earlier<BoardFact>(caller));
      if (earlier) return earlier;
      throw error;
    }
    return decided.events.length > 0 ? decided : ((await this.earlier<BoardFact>(caller)) ?? decided);
  }

  private async decideOnBoard(
    caller: Caller,
    name: string,
    { decide }: BoardDecision,
  ): Promise<Decided<BoardFact>> {
    // Read before the turn, so that commands which wait for one chain share the read. The cache has their commits.
    const [onArrival, definitions] = await Promise.all([this.boards.read(name), this.definitions.read()]);
    return this.inTurn(name, caller, async (isFirstTry) => {
      const snapshot = isFirstTry ? this.boards.cached(name, onArrival) : await this.boards.read(name);
      const now = new Date().toISOString();
      const facts = await decide(snapshot, now, definitions);
      const decided = await this.append(caller, { name, version: snapshot.version }, facts, now);
      if (decided) this.boards.extend(name, snapshot, decided.events);
      return decided;
    });
  }

  /**
   * Calls `attempt` until it has no conflict. One stream's commands take turns in this process, so a conflict comes
   * only from another process or from a repeat.
   */
  private async inTurn<F extends Fact<string, unknown>>(
    stream: string,
    caller: Caller,
    attempt: (isFirstTry: boolean) => Promise<Decided<F> | undefined>,
  ): Promise<Decided<F>> {
    const run = async (): Promise<Decided<F>> => {
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const decided = (await attempt(tries === 0)) ?? (await this.earlier<F>(caller));
        if (decided) return decided;
      }
      throw new HooklineError('conflict', `${stream} is changing too fast for this command; try again`);
    };
    const turn = (this.queues.get(stream) ?? Promise.resolve()).then(run, run);
    this.queues.set(stream, turn);
    try {
      return await turn;
    } finally {
      if (this.queues.get(stream) === turn) this.queues.delete(stream);
    }
  }

  /** `undefined` is a conflict. */
  private async append<F extends Fact<string, unknown>>(
    { commandId: id, scope, user }: Caller,
    stream: NonNullable<Write['stream']>,
    facts: F[],
    time: string,
  ): Promise<Decided<F> | undefined> {
    if (facts.length === 0) return { events: [], receipts: [] };
    const drafted = drafts(facts, { source: SOURCE, time, id, cause: scope?.cause, user });
    const receipts = await this.store.append({ events: drafted, stream });
    if (!receipts) return undefined;
    const events = drafted.map((event, index) => ({
      ...event,
      position: (receipts[index] as Receipt).position,
      stream: stream.name,
      streamversion: stream.version + index + 1,
    }));
    return { events, receipts };
  }

  /** What the same command appended before: the event with its id, and those that came with it. */
  private async earlier<F extends Fact<string, unknown>>({
    commandId,
  }: Caller): Promise<Decided<F> | undefined> {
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
