import { Injectable } from '@nestjs/common';
import { HooklineError } from '#contracts';
import type { Draft, Fact, HooklineEvent } from '#contracts';
import { drafts, EventStore } from '#engine/store';
import type { Receipt } from '../api/views.js';
import type { Caller } from '../http/caller.js';

export const SOURCE = 'hookline/orchestrator';

export interface Decision<F extends Fact<string, unknown>> {
  /** Finds the command's stream. It is not called for a repeated command, whose name may mean another stream by now. */
  stream: () => string | Promise<string>;
  decide: (history: HooklineEvent<F>[], now: string) => F[] | Promise<F[]>;
  /** The dispatcher supervises this stream until it ends. */
  opens?: true;
}

export interface Decided<F extends Fact<string, unknown>> {
  events: HooklineEvent<F>[];
  receipts: Receipt[];
}

export const MAX_TRIES = 100;

/** Runs a command: reads its stream, decides, and appends if the stream has not moved; if it has, decides again. */
@Injectable()
export class Decisions {
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(private readonly store: EventStore) {}

  async make<F extends Fact<string, unknown>>(caller: Caller, decision: Decision<F>): Promise<Decided<F>> {
    const earlier = await this.earlier<F>(caller);
    if (earlier) return earlier;
    const stream = await decision.stream();

    // One stream's commands take turns in this process, so only another orchestrator can cause a conflict.
    const run = (): Promise<Decided<F>> => this.append(stream, caller, decision);
    const turn = (this.queues.get(stream) ?? Promise.resolve()).then(run, run);
    this.queues.set(stream, turn);
    try {
      return await turn;
    } finally {
      if (this.queues.get(stream) === turn) this.queues.delete(stream);
    }
  }

  private async append<F extends Fact<string, unknown>>(
    name: string,
    caller: Caller,
    decision: Decision<F>,
  ): Promise<Decided<F>> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const history = await this.store.readStreams<F>(name);
      const isRepeat = tries > 0 || history.some(({ id }) => id === caller.commandId);
      const earlier = isRepeat && (await this.earlier<F>(caller));
      if (earlier) return earlier;

      const time = new Date().toISOString();
      const events = draftsBy(caller, await decision.decide(history, time), time);
      if (events.length === 0) return { events: [], receipts: [] };
      const receipts = await this.store.append({
        events,
        stream: { name, version: history.length, open: decision.opens },
      });
      if (receipts)
        return {
          events: events.map((event, index) => ({ ...event, ...(receipts[index] as Receipt) })),
          receipts,
        };
    }
    throw tooManyConflicts(name);
  }

  /** What the same command appended before: the event with its id, and those that came with it. */
  async earlier<F extends Fact<string, unknown>>({ commandId }: Caller): Promise<Decided<F> | undefined> {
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

export function draftsBy<F extends Fact<string, unknown>>(
  caller: Caller,
  facts: F[],
  time: string,
): Draft<F>[] {
  return drafts(facts, {
    source: SOURCE,
    time,
    id: caller.commandId,
    cause: caller.scope?.cause,
    user: caller.user,
  });
}

export function tooManyConflicts(stream: string): HooklineError {
  return new HooklineError('conflict', `${stream} is changing too fast for this command; try again`);
}
