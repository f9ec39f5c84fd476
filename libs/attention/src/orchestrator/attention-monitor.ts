import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { causedByEvent, messageOf, taskNamedIn } from '#contracts';
import type { Cause } from '#contracts';
import { Log, throttled, Wakeup } from '#engine/service';
import { draft, EventStore } from '#engine/store';
import { SOURCE } from '../../../engine/src/commands/decisions.js';
import { settledChanges } from '../attention-log.js';
import type { AttentionFact } from '../attention-log.js';
import { AttentionList } from './attention-list.js';
import { AttentionStream } from './attention-stream.js';

/** No event announces a service that has died, so the list is also read after this long without one. */
const QUIET_MS = 30_000;
/** After a pass it rests 50 times as long as that took, within these bounds, so that it costs busy servers little. */
const REST = { ratio: 50, leastMs: 1000, mostMs: 5000 };

export interface Monitoring {
  /** Tells it that something has happened. */
  wake(): void;
  stop(): Promise<void>;
}

/** Records `attention:raised` and `attention:cleared` as the list changes. It runs while the process manager leads. */
@Injectable()
export class AttentionMonitor {
  constructor(
    private readonly store: EventStore,
    private readonly list: AttentionList,
    private readonly stream: AttentionStream,
    private readonly log: Log,
  ) {}

  start(): Monitoring {
    const stopping = new AbortController();
    const wakeup = new Wakeup(stopping.signal);
    const looping = this.loop(wakeup, stopping.signal);
    return {
      wake: wakeup.wake,
      stop: () => {
        stopping.abort();
        return looping;
      },
    };
  }

  private async loop(wakeup: Wakeup, signal: AbortSignal): Promise<void> {
    const warn = throttled(this.log);
    let pending = new Map<string, number>();
    for (let restMs = REST.leastMs; ;) {
      await sleep(restMs, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      const began = performance.now();
      try {
        pending = await this.pass(pending);
      } catch (error) {
        warn(`the attention list could not be read, and will be tried again: ${messageOf(error)}`);
      }
      restMs = Math.min(Math.max((performance.now() - began) * REST.ratio, REST.leastMs), REST.mostMs);
      // A change that was seen once is confirmed soon.
      if (pending.size > 0) restMs = Math.max(REST.leastMs, restMs / 2);
      else await wakeup.wait(QUIET_MS);
    }
  }

  private async pass(before: Map<string, number>): Promise<Map<string, number>> {
    // The version is taken first, so that a dismissal during the pass makes the append fail.
    const log = await this.stream.read();
    const { version } = log;
    const { items, streams, health } = await this.list.survey();
    const { facts, pending } = settledChanges(
      log,
      { items, isPartial: health.isPartial, now: Date.now() },
      before,
    );
    if (facts.length === 0) return pending;

    const origin = { source: SOURCE, time: new Date().toISOString() };
    const events = await Promise.all(
      facts.map(async (fact) =>
        draft(fact, { ...origin, cause: await this.causeOf(fact, streams.get(fact.data.id)) }),
      ),
    );
    return (await this.stream.append(events, version)) ? pending : before;
  }

  /** A raising follows the latest event of its stream, or of its task there. A clearing follows its raising. */
  private async causeOf({ type, subject, data }: AttentionFact, stream?: string): Promise<Cause | undefined> {
    const filter =
      type === 'attention:cleared'
        ? { type: 'attention:raised', subject, decided: true }
        : stream && { stream, subject: taskNamedIn(data) };
    if (!filter) return undefined;
    const [latest] = (await this.store.read({ ...filter, descending: true, limit: 1 })).events;
    return latest && causedByEvent(latest);
  }
}
