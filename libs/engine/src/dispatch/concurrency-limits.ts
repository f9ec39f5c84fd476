import type { Job } from './job.js';

/** A job keeps its slot until it ends, and waiting jobs get slots in order. */
export class ConcurrencyLimits {
  private readonly groups = new Map<string, { holders: Set<Job>; waiting: Set<Job> }>();

  /**
   * Whether the job may run now; if not, it waits for a slot. Only the first job of a lane may call this, which rules
   * out a deadlock between lanes and slots. A job that a worker is already running is never refused.
   */
  take(job: Job): boolean {
    if (!job.slot) return true;
    const group = this.groups.get(job.slot.key) ?? { holders: new Set(), waiting: new Set() };
    this.groups.set(job.slot.key, group);
    const isFree = group.waiting.size === 0 && group.holders.size < job.slot.limit;
    const mayRun = isFree || group.holders.has(job) || job.lease?.state === 'running';
    group[mayRun ? 'holders' : 'waiting'].add(job);
    return mayRun;
  }

  /** Returns the jobs that now have a slot. */
  leave(job: Job): Job[] {
    const group = job.slot && this.groups.get(job.slot.key);
    if (!job.slot || !group) return [];
    const { holders, waiting } = group;
    holders.delete(job);
    waiting.delete(job);
    const admitted: Job[] = [];
    for (const next of waiting) {
      if (holders.size >= (next.slot?.limit ?? 0)) break;
      waiting.delete(next);
      holders.add(next);
      admitted.push(next);
    }
    if (holders.size === 0) this.groups.delete(job.slot.key);
    return admitted;
  }

  isWaiting(job: Job): boolean {
    return job.slot !== undefined && (this.groups.get(job.slot.key)?.waiting.has(job) ?? false);
  }
}
