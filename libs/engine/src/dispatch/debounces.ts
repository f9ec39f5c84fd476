import type { Job } from './job.js';

/**
 * A debounced job joins its lane only when its wait ends, so that it delays no other job. The end of the wait is
 * stored, so a new dispatcher waits only for the remainder.
 */
export class Debounces {
  private readonly latest = new Map<string, Job>();
  private readonly timers = new Map<Job, NodeJS.Timeout>();

  /** `onTime` is called when a job's wait ends, and must call `endWait`. */
  constructor(private readonly onTime: (job: Job) => void) {}

  /** Returns the waiting job that `job` replaces, if any. */
  add(job: Job): Job | undefined {
    if (!job.debounce || !job.isReplaceable || !job.isUnfinished) return undefined;
    const { key, until } = job.debounce;
    const earlier = this.latest.get(key);
    this.latest.set(key, job);
    this.timers.set(job, setTimeout(this.onTime, Math.max(until - Date.now(), 0), job));
    return earlier;
  }

  /** Called when the job has begun or ended, after which no later event can replace it. */
  forget(job: Job): void {
    if (job.debounce && this.latest.get(job.debounce.key) === job) this.latest.delete(job.debounce.key);
    this.endWait(job);
  }

  /** Returns whether the job was waiting. */
  endWait(job: Job): boolean {
    clearTimeout(this.timers.get(job));
    return this.timers.delete(job);
  }

  isWaiting(job: Job): boolean {
    return this.timers.has(job);
  }

  close(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
  }
}
