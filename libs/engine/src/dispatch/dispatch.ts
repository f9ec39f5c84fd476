import { LRUCache } from 'lru-cache';
import type { AttemptId, Cause, Claim, DispatcherAnswer, Draft, HooklineEvent, WaitReason } from '#contracts';
import type { Log } from '#engine/service';
import { draft } from '#engine/store';
import type { Write } from '#engine/store';
import { ConcurrencyLimits } from './concurrency-limits.js';
import { Debounces } from './debounces.js';
import { isJobKind } from './job.js';
import type {
  ConnectedWorker,
  DispatchPlugin,
  Job,
  JobFact,
  JobKind,
  LeaseOutcome,
  NextAttempt,
} from './job.js';
import { Lanes } from './lanes.js';
import { RateLimits } from './rate-limits.js';
import { ReadyQueues } from './ready-queues.js';

export const SOURCE = 'hookline/hook-dispatcher';

export type RecordOrigin = { user?: string; id?: string; cause?: Cause };

interface DispatchOptions {
  log: Log;
  leaseTicks: number;
  /**
   * The last position of the backup that this store was restored from. Work that was unfinished then may have been
   * done since.
   */
  restoredThrough: number;
  later: (step: () => void) => void;
}

/** Each method changes memory at once; `CommitBatcher` commits the change. */
export class Dispatch {
  /** Unfinished jobs, and until the next commit those that were loaded to answer a request. */
  readonly jobs = new Map<string, Job>();
  readonly lanes = new Lanes();
  readonly slots = new ConcurrencyLimits();
  readonly rateLimits = new RateLimits((jobs) => {
    this.options.later(() => {
      for (const job of jobs) this.changed.add(job);
    });
  });
  readonly debounces = new Debounces((job) => {
    this.options.later(() => {
      if (this.debounces.endWait(job)) this.place(job);
    });
  });
  readonly ready = new ReadyQueues((job) => {
    this.options.later(() => this.changed.add(job));
  });
  /** For each type of event, the queue in which it last started a job. */
  readonly lastQueues = new LRUCache<string, string>({ max: 1000 });
  readonly restoredThrough: number;
  plugins: DispatchPlugin[] = [];
  /** The jobs that a worker is running, each with the heartbeat periods left of its lease. */
  readonly leases = new Map<Job, number>();
  private readonly uncommitted = new Map<Job, Draft<JobFact>[]>();
  private readonly changed = new Set<Job>();
  private readonly finished = new Set<Job>();
  /** The jobs whose end is in the next commit. */
  private readonly ending = new Set<Job>();
  private checkpoint?: number;

  constructor(private readonly options: DispatchOptions) {
    this.restoredThrough = options.restoredThrough;
  }

  get kinds(): JobKind[] {
    return this.plugins.filter(isJobKind);
  }

  plugin<Plugin extends DispatchPlugin>(type: new (...parameters: never[]) => Plugin): Plugin {
    const plugin = this.plugins.find((each): each is Plugin => each instanceof type);
    if (!plugin) throw new Error(`the dispatcher has no ${type.name} plugin`);
    return plugin;
  }

  /** A job that began under an earlier dispatcher keeps its lane and its concurrency slot. */
  recover(jobs: Job[]): void {
    const rank = ({ lease, status }: Job): number =>
      lease?.state === 'running' ? 0 : status === 'running' ? 1 : 2;
    for (const job of jobs.toSorted((a, b) => rank(a) - rank(b))) this.adopt(job);
  }

  adopt(job: Job): void {
    this.jobs.set(job.stream, job);
    job.kind.adopted?.(job);
    const earlier = this.debounces.add(job);
    if (earlier) this.recordAll(earlier, earlier.superseded?.(job));
    this.place(job);
  }

  start(job: Job, record: Draft<JobFact>, trigger: HooklineEvent): void {
    this.uncommitted.set(job, [record]);
    if (job.isUnfinished) this.lastQueues.set(trigger.type, job.queue);
    else this.ending.add(job);
    this.adopt(job);
    if (trigger.position <= this.restoredThrough) this.interrupt([job.stream]);
  }

  async prepare(events: HooklineEvent[]): Promise<string[]> {
    return (await Promise.all(this.plugins.flatMap((plugin) => plugin.prepare?.(events) ?? []))).flat();
  }

  handle(event: HooklineEvent): void {
    for (const plugin of this.plugins) plugin.handle?.(event);
    this.checkpoint = event.position;
  }

  record(job: Job, fact: JobFact, origin?: RecordOrigin): void {
    const { status, subject, cause } = job;
    const record = draft(
      { ...fact, subject },
      { source: SOURCE, time: new Date().toISOString(), cause, ...origin },
    );
    job.apply(record);
    if (!job.isReplaceable) this.debounces.forget(job);
    if (!job.isUnfinished && job.status !== status) this.ending.add(job);
    this.uncommitted.set(job, [...(this.uncommitted.get(job) ?? []), record]);
    this.place(job);
    job.kind.recorded?.(job, record);
  }

  reconsider(job: Job): void {
    this.changed.add(job);
  }

  wake(): void {
    this.options.later(() => undefined);
  }

  heldBack(job: Job): WaitReason | undefined {
    for (const plugin of this.plugins) {
      const reason = plugin.holdsBack?.(job);
      if (reason) return reason;
    }
    return undefined;
  }

  /** Ends what was unfinished in a backup. */
  interrupt(streams: string[]): void {
    for (const job of streams.map((stream) => this.jobs.get(stream))) {
      if (job?.isUnfinished)
        this.record(job, job.interrupted('it was unfinished in the backup that was restored'));
    }
  }

  nextOffer(queue: string, worker: ConnectedWorker, all: ConnectedWorker[]): [Job, AttemptId] | undefined {
    this.refresh();
    return this.ready.first(
      queue,
      (job, { needsSandbox }) =>
        !(needsSandbox && worker.noSandbox) &&
        this.canRun(job, worker) &&
        !this.plugins.some((plugin) => plugin.prefersOther?.(job, worker, all)),
    );
  }

  canRun(job: Job, worker: ConnectedWorker): boolean {
    return this.plugins.every((plugin) => plugin.canRun?.(job, worker) ?? true);
  }

  claim(job: Job, claim: Omit<Claim, 'job'>): void {
    const admitted = this.rateLimits.begin(job);
    if (admitted) this.record(job, admitted);
    this.record(job, job.claimed(claim));
  }

  renewLease(job: Job): void {
    if (this.leases.has(job)) this.leases.set(job, this.options.leaseTicks);
  }

  finish(job: Job, outcome: LeaseOutcome): void {
    if (job.lease) this.recordAll(job, job.finished(job.lease, outcome, new Date().toISOString()));
  }

  cancel(stream: string, user?: string, reason?: string): DispatcherAnswer<'cancel'> {
    const job = this.jobs.get(stream);
    if (!job?.isUnfinished) return { refusal: `it has already ended (${job?.status})` };
    this.recordAll(job, job.cancelled(reason), { user });
    return {};
  }

  takeGrownQueues(): string[] {
    this.refresh();
    return this.ready.takeGrown();
  }

  takeUncommitted(): { writes: Write[]; checkpoint?: number } {
    this.refresh();
    const writes = [...this.uncommitted].map(([job, events]) => ({
      events,
      stream: { name: job.stream, version: job.version - events.length, open: job.isUnfinished },
    }));
    const { checkpoint } = this;
    this.checkpoint = undefined;
    return { writes, checkpoint };
  }

  afterCommit(): void {
    for (const job of this.finished) {
      if (job.isUnfinished) continue;
      this.jobs.delete(job.stream);
      job.kind.forget?.(job);
      if (this.ending.has(job)) this.announceEnd(job);
    }
    this.finished.clear();
    this.ending.clear();
    this.uncommitted.clear();
  }

  close(): void {
    this.debounces.close();
    this.rateLimits.close();
    this.ready.close();
  }

  private refresh(): void {
    for (const job of this.changed) {
      job.kind.plan?.(job);
      this.changed.delete(job);
      const isBehind =
        this.debounces.isWaiting(job) ||
        this.plugins.some((plugin) => plugin.isUnchecked?.(job)) ||
        (this.lanes.ahead(job) ?? this.heldBack(job));
      const due = isBehind ? undefined : job.nextAttempt();
      this.ready.set(job, due && this.admit(job, due) ? due : undefined);
    }
  }

  private admit(job: Job, { lacks, waitsFor, notBefore }: NextAttempt): boolean {
    const isStuck = lacks !== undefined || (waitsFor !== undefined && notBefore === undefined);
    const skips = job.skipped?.() ?? [];
    // The rate limit comes before the slot, so that a job that waits for a time holds no slot.
    const isDelayed = skips.length === 0 && !isStuck && !this.rateLimits.take(job);
    this.recordAll(job, isDelayed ? job.delayed?.() : skips);
    return !isDelayed && skips.length === 0 && !isStuck && this.slots.take(job);
  }

  private recordAll(job: Job, facts: JobFact[] = [], origin?: RecordOrigin): void {
    for (const fact of facts) this.record(job, fact, origin);
  }

  private place(job: Job): void {
    this.changed.add(job);
    for (const plugin of this.plugins) plugin.note?.(job);
    if (job.lease?.state === 'running') this.leases.set(job, this.options.leaseTicks);
    else this.leases.delete(job);

    if (job.isUnfinished) {
      if (!this.debounces.isWaiting(job)) this.lanes.join(job);
      if (this.leases.has(job)) this.slots.take(job);
    } else {
      this.finished.add(job);
      this.rateLimits.leave(job);
      for (const next of [this.lanes.leave(job), ...this.slots.leave(job)]) if (next) this.changed.add(next);
    }
  }

  private announceEnd(job: Job): void {
    const { stream, label, status, error, subject, cause } = job;
    job.kind.ended(job);
    const message = `${label} ${status}${subject === undefined ? '' : ` on ${subject}`}${error === undefined ? '' : `: ${error}`}`;
    this.options.log[error === undefined ? 'info' : 'warn'](
      { job: stream, correlationId: cause.correlationid },
      message,
    );
  }
}
