import { setTimeout as sleep } from 'node:timers/promises';
import { DEFINITIONS_STREAM, streamName } from '#contracts';
import type { ScheduleFact } from '#contracts';
import { SOURCE } from '#engine/dispatch';
import { draft } from '#engine/store';
import type { EventStore, Fence, Write } from '#engine/store';
import type { Definitions } from '../definitions.js';
import { dueFacts, nextTimes } from '../schedule.js';
import type { ScheduledHook } from '../schedule.js';

/** How long a new leader leaves schedules alone, so that a watcher that starts with it can first record any edits. */
const FIRST_LOOK_MS = 2000;

/** Times are epoch milliseconds. */
interface Progress {
  version: number;
  /** Every time up to this one is dealt with. */
  after: number;
  next: number;
}

type Scheduled = { hook: ScheduledHook; since: number };

/** A schedule's last event says how far it has come. Only the leader appends, so no time is recorded twice. */
export class Schedules {
  /** An edit to a hook replaces its entry in `definitions.schedules`, and so has its progress read again. */
  private readonly progress = new WeakMap<Scheduled, Progress>();

  constructor(
    private readonly store: Pick<EventStore, 'lastInStream' | 'readStreamAfter' | 'appendAsLeader'>,
    private readonly fence: Fence,
    private readonly definitions: Definitions,
    /** The store was just restored from a backup, so what it seems to have missed may have run elsewhere. */
    private isRestored: boolean,
  ) {}

  async keep(upSince: () => number | undefined, signal: AbortSignal): Promise<void> {
    let delay = FIRST_LOOK_MS;
    while (await sleep(delay, true, { signal }).catch(() => false)) {
      const since = upSince();
      if (since !== undefined) await this.recordDue(Date.now(), since);
      delay = 1000 - (Date.now() % 1000);
    }
  }

  async recordDue(now: number, upSince: number): Promise<void> {
    const { store, definitions } = this;
    const { version: seen } = definitions;
    const due: [Scheduled, Progress][] = [];
    for (const scheduled of [...definitions.schedules.values()]) {
      const progress = this.progress.get(scheduled) ?? (await this.load(scheduled));
      if (progress.next <= now) due.push([scheduled, progress]);
    }
    // An edit that the dispatcher has yet to read may have changed or removed a schedule.
    if (due.length > 0 && (await store.readStreamAfter(DEFINITIONS_STREAM, seen)).length > 0) return;

    const writes = due.map(([scheduled, { version, after }]): Write => {
      const { hook } = scheduled;
      const schedule = this.isRestored ? { ...hook.schedule, missed: 'skip' as const } : hook.schedule;
      const facts = dueFacts({ ...hook, schedule }, { after, now, upSince });
      this.advance(scheduled, version + facts.length, now);
      const events = facts.map((fact) => draft(fact, { source: SOURCE, time: new Date(now).toISOString() }));
      return { events, stream: { name: streamName('schedule', hook.id), version } };
    });
    const { name, epoch } = this.fence;
    if (writes.length > 0) await store.appendAsLeader(writes, { name, epoch });
    this.isRestored = false;
  }

  private async load(scheduled: Scheduled): Promise<Progress> {
    const last = await this.store.lastInStream<ScheduleFact>(streamName('schedule', scheduled.hook.id));
    const after = Math.max(scheduled.since, last ? Date.parse(last.data.scheduledAt) : 0);
    return this.advance(scheduled, last?.streamversion ?? 0, after);
  }

  private advance(scheduled: Scheduled, version: number, after: number): Progress {
    const [next = Infinity] = nextTimes(scheduled.hook.schedule, after, 1);
    const progress = { version, after, next };
    this.progress.set(scheduled, progress);
    return progress;
  }
}
