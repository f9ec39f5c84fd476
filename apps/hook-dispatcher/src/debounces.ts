import type { ExecutionJob } from './jobs/execution-job.js';
import type { Job } from './jobs/job.js';

/**
 * The debounced executions that have not begun. Each stays out of its lane until its time, so that it holds up no
 * other hook. That time is in its first record, so a new dispatcher waits only for the rest.
 */
export class Debounces {
  private readonly latest = new Map<string, ExecutionJob>();
  private readonly timers = new Map<Job, NodeJS.Timeout>();

  /** `onTime` is to call `endWait`. */
  constructor(private readonly onTime: (job: Job) => void) {}

  /** Returns the execution whose place it takes. */
  add(job: ExecutionJob): ExecutionJob | undefined {
    if (!job.debounce || job.version > 1 || !job.isUnfinished) return undefined;
    const { key, until } = job.debounce;
    const earlier = this.latest.get(key);
    this.latest.set(key, job);
    this.timers.set(job, setTimeout(this.onTime, Math.max(until - Date.now(), 0), job));
    return earlier;
  }

  /** It has begun or ended, so nothing can take its place now. */
  forget(job: Job): void {
    if (job.debounce && this.latest.get(job.debounce.key) === job) this.latest.delete(job.debounce.key);
    this.endWait(job);
  }

  /** Returns whether it was waiting. */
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
