import type { Job } from './job.js';

export class Lanes {
  private readonly lanes = new Map<string, Set<Job>>();

  join(job: Job): void {
    if (job.lane !== undefined)
      this.lanes.set(job.lane, (this.lanes.get(job.lane) ?? new Set<Job>()).add(job));
  }

  leave(job: Job): Job | undefined {
    if (job.lane === undefined) return undefined;
    const lane = this.lanes.get(job.lane);
    lane?.delete(job);
    if (lane?.size === 0) this.lanes.delete(job.lane);
    return lane?.values().next().value;
  }

  ahead(job: Job): Job | undefined {
    const first = job.lane === undefined ? undefined : this.lanes.get(job.lane)?.values().next().value;
    return first === job ? undefined : first;
  }
}
