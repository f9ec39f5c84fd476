import type { SessionJob } from './session-job.js';

export class SessionsBy {
  private readonly groups = new Map<string | undefined, Set<SessionJob>>();

  constructor(private readonly keyOf: (job: SessionJob) => string | undefined) {}

  live(key: string | undefined): SessionJob[] {
    return [...(this.groups.get(key) ?? [])].filter(({ isUnfinished }) => isUnfinished);
  }

  has(key: string): boolean {
    return this.groups.has(key);
  }

  add(job: SessionJob): void {
    const key = this.keyOf(job);
    if (key !== undefined) this.groups.set(key, (this.groups.get(key) ?? new Set<SessionJob>()).add(job));
  }

  delete(job: SessionJob): void {
    const key = this.keyOf(job);
    const group = this.groups.get(key);
    if (group?.delete(job) && group.size === 0) this.groups.delete(key);
  }
}
