import type { HooklineEvent } from '#contracts';
import type { EventStore } from '#engine/store';
import type { Admitted } from '../execution.js';
import type { Job } from './job.js';
import { LONGEST_TIMER_MS } from './ready-queues.js';

interface Group {
  limit: number;
  per: number;
  /** The starts that are still within the window, oldest first, in epoch milliseconds. */
  starts: number[];
  /** The jobs that may begin. Each counts from now on, so that a backlog cannot begin at once when a worker comes back. */
  allowed: Set<Job>;
  waiting: Set<Job>;
  timer?: NodeJS.Timeout;
}

export class RateLimits {
  private readonly groups = new Map<string, Group>();

  constructor(private readonly onRoom: (jobs: Job[]) => void) {}

  /** Counts the jobs that began under earlier dispatchers. */
  async load(store: Pick<EventStore, 'read'>, longestWindowMs: number): Promise<void> {
    const since = Date.now() - longestWindowMs;
    const recent: HooklineEvent[] = [];
    for (let hasMore = longestWindowMs > 0; hasMore;) {
      const after = recent.at(-1)?.position;
      const { events, more } = await store.read({ type: '@execution:admitted', descending: true, after });
      recent.push(...events);
      hasMore = more && events.every(({ time }) => Date.parse(time) > since);
    }
    for (const { time, data } of recent.reverse() as HooklineEvent<Admitted>[])
      Object.assign(this.groupFor(data.key, data.per), { per: data.per }).starts.push(Date.parse(time));
    for (const [key, group] of this.groups) this.update(key, group);
  }

  /** Whether the job may begin; if not, it waits for room. Only the first job of a lane may call this. */
  take(job: Job): boolean {
    if (!job.rateLimit) return true;
    const { key, limit, per } = job.rateLimit;
    const group = this.groupFor(key, per);
    if (!group.allowed.has(job) && !group.waiting.has(job)) {
      // The newest job has the latest limit, which then applies to the backlog too.
      Object.assign(group, { limit, per }).waiting.add(job);
      this.update(key, group, job);
    }
    return group.allowed.has(job);
  }

  /** Returns the record of the job's start, unless the job has no limit or is already counted. */
  begin(job: Job): Admitted | undefined {
    if (!job.rateLimit) return undefined;
    const { key } = job.rateLimit;
    const group = this.groupFor(key, job.rateLimit.per);
    group.allowed.delete(job);
    group.starts.push(Date.now());
    this.update(key, group);
    return { type: '@execution:admitted', data: { key, per: group.per } };
  }

  leave(job: Job): void {
    const group = job.rateLimit && this.groups.get(job.rateLimit.key);
    if (job.rateLimit && (group?.allowed.delete(job) || group?.waiting.delete(job)))
      this.update(job.rateLimit.key, group);
  }

  waitOf(job: Job): { limit: number; per: number; until?: number } | undefined {
    const group = job.rateLimit && this.groups.get(job.rateLimit.key);
    if (!group?.waiting.has(job)) return undefined;
    const { limit, per, starts, allowed } = group;
    const start = starts[starts.length + allowed.size - limit];
    return { limit, per, until: start === undefined ? undefined : start + per };
  }

  close(): void {
    for (const { timer } of this.groups.values()) clearTimeout(timer);
  }

  private groupFor(key: string, per: number): Group {
    const group = this.groups.get(key) ?? {
      limit: 0,
      per,
      starts: [],
      allowed: new Set(),
      waiting: new Set(),
    };
    this.groups.set(key, group);
    return group;
  }

  /** `onRoom` is not told of `asking`. */
  private update(key: string, group: Group, asking?: Job): void {
    const { limit, per, starts, allowed, waiting } = group;
    const now = Date.now();
    while ((starts[0] ?? Infinity) + per <= now) starts.shift();
    const given: Job[] = [];
    for (const job of waiting) {
      if (starts.length + allowed.size >= limit) break;
      waiting.delete(job);
      allowed.add(job);
      if (job !== asking) given.push(job);
    }
    if (given.length > 0) this.onRoom(given);

    clearTimeout(group.timer);
    const [oldest] = starts;
    if (oldest !== undefined)
      group.timer = setTimeout(
        this.update.bind(this, key, group),
        Math.min(oldest + per - now, LONGEST_TIMER_MS),
      );
    else if (allowed.size === 0) this.groups.delete(key);
  }
}
