import { setTimeout as sleep } from 'node:timers/promises';
import { causedByEvent, taskNamedIn, UNDER_WAY } from '#contracts';
import type { Cause } from '#contracts';
import { SOURCE } from '#engine/commands';
import { Reacts } from '#engine/reactor';
import type { Reactor, ReactorTerm } from '#engine/reactor';
import { draft, EventStore } from '#engine/store';
import { settledChanges } from '../attention-log.js';
import type { AttentionFact } from '../attention-log.js';
import { AttentionList } from './attention-list.js';
import type { Survey } from './attention-list.js';
import { AttentionStream } from './attention-stream.js';
import { WakeLock } from './wake-lock.js';

/** No event announces a service that has died, so the list is also read after this long without one. */
const QUIET_MS = 30_000;
/** The rest after a pass is `ratio` times the pass's length, so that the monitor costs a busy server little. */
const REST = { ratio: 50, leastMs: 1000, mostMs: 5000 };

@Reacts({ name: 'reading the attention list' })
export class AttentionMonitor implements Reactor {
  private pending = new Map<string, number>();
  private restMs = REST.leastMs;
  private hadWork = false;

  constructor(
    private readonly store: EventStore,
    private readonly list: AttentionList,
    private readonly stream: AttentionStream,
    private readonly wakeLock: WakeLock,
  ) {}

  start({ signal }: ReactorTerm): void {
    this.pending = new Map();
    signal.addEventListener('abort', () => {
      this.wakeLock.release();
    });
  }

  notice(): boolean {
    return true;
  }

  async pass({ signal }: ReactorTerm): Promise<number> {
    await sleep(this.restMs, undefined, { signal });
    const began = performance.now();
    this.pending = await this.recordChanges(this.pending, signal);
    this.restMs = Math.min(Math.max((performance.now() - began) * REST.ratio, REST.leastMs), REST.mostMs);
    if (this.pending.size === 0) return QUIET_MS;
    this.restMs = Math.max(REST.leastMs, this.restMs / 2);
    return 0;
  }

  private async recordChanges(
    before: Map<string, number>,
    signal: AbortSignal,
  ): Promise<Map<string, number>> {
    // The version is taken first, so that a dismissal during the pass makes the append fail.
    const log = await this.stream.read();
    const { version } = log;
    const survey = await this.list.survey();
    if (!signal.aborted) this.stayAwakeFor(survey);
    const { items, streams, health } = survey;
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

  /** One survey may fall between a task's end and the next one's start, so it takes two to let the machine sleep. */
  private stayAwakeFor({ health, work }: Survey): void {
    const hasWork =
      health.queues.some(({ running }) => running > 0) ||
      work.tasks.some(({ task }) => UNDER_WAY.includes(task.status) && !task.waitingFor.needsPerson);
    if (hasWork) this.wakeLock.hold();
    else if (!this.hadWork) this.wakeLock.release();
    this.hadWork = hasWork;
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
