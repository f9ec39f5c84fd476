import type { Job } from './job.js';

/** The jobs of a lane run one after another. A job with no lane waits for no other. */
export class Lanes {
  private readonly lanes = new Map<string, Set<Job>>();

  join(job: Job): void {
    if (job.lane !== undefined)
      this.lanes.set(job.lane, (this.lanes.get(job.lane) ?? new Set<Job>()).add(job));
  }

  /** Returns the job that is now first in that lane. */
  leave(job: Job): Job | undefined {
    if (job.lane === undefined) return undefined;
    const lane = this.lanes.get(job.lane);
    lane?.delete(job);
    if (lane?.size === 0) this.lanes.delete(job.lane);
    return lane?.values().next().value;
  }

  /** The job that `job` waits behind. */
  ahead(job: Job): Job | undefined {
    const first = job.lane === undefined ? undefined : this.lanes.get(job.lane)?.values().next().value;
    return first === job ? undefined : first;
  }
}
