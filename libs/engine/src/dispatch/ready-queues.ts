import type { AttemptId } from '#contracts';
import type { NextAttempt, Job } from './job.js';

/** A timer does not count while the machine sleeps, and cannot be set for over 24 days, so a long wait is checked again. */
export const LONGEST_TIMER_MS = 60_000;

/** Labels take turns in a queue, so that one backlog holds up no other. The jobs of a label keep their order. */
export class ReadyQueues {
  private readonly queues = new Map<string, Map<string, Set<Job>>>();
  private readonly entries = new Map<Job, { due: NextAttempt; backoff?: NodeJS.Timeout }>();
  private readonly grown = new Set<string>();

  /** `onBackoffEnd` is called when a job's retry delay ends, and must call `set` for the job again. */
  constructor(private readonly onBackoffEnd: (job: Job) => void) {}

  set(job: Job, due: NextAttempt | undefined): void {
    // A job that waits for a time must be planned again then, even if that time has just passed.
    const least = due?.waitsFor ? 1 : 0;
    const delay = Math.min(Math.max((due?.notBefore ?? 0) - Date.now(), least), LONGEST_TIMER_MS);
    const old = this.entries.get(job)?.due.queue;
    clearTimeout(this.entries.get(job)?.backoff);
    if (old !== undefined && (old !== due?.queue || delay > 0)) this.remove(job, old);
    if (!due) this.entries.delete(job);
    else if (delay > 0) this.entries.set(job, { due, backoff: setTimeout(this.onBackoffEnd, delay, job) });
    else this.add(job, due);
  }

  first(queue: string, accepts: (job: Job, due: NextAttempt) => boolean): [Job, AttemptId] | undefined {
    for (const jobs of this.queues.get(queue)?.values() ?? []) {
      for (const job of jobs) {
        const due = this.entries.get(job)?.due;
        if (due && accepts(job, due)) return [job, due.offer];
      }
    }
    return undefined;
  }

  takeGrown(): string[] {
    const queues = [...this.grown].filter((queue) => this.queues.has(queue));
    this.grown.clear();
    return queues;
  }

  close(): void {
    for (const { backoff } of this.entries.values()) clearTimeout(backoff);
  }

  private add(job: Job, due: NextAttempt): void {
    this.entries.set(job, { due });
    const groups = this.queues.get(due.queue) ?? new Map<string, Set<Job>>();
    const jobs = groups.get(job.label) ?? new Set();
    if (!jobs.has(job)) this.grown.add(due.queue);
    this.queues.set(due.queue, groups.set(job.label, jobs.add(job)));
  }

  private remove(job: Job, queue: string): void {
    const groups = this.queues.get(queue);
    const jobs = groups?.get(job.label);
    if (!groups || !jobs?.delete(job)) return;
    // Setting the key anew moves the rest of this label's jobs behind those of the other labels.
    groups.delete(job.label);
    if (jobs.size > 0) groups.set(job.label, jobs);
    if (groups.size === 0) this.queues.delete(queue);
  }
}
