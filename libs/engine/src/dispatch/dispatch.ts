import { DEFINITIONS_STREAM } from '#contracts';
import type {
  Claim,
  DefinitionFact,
  DispatcherAnswer,
  Draft,
  HooklineEvent,
  AttemptId,
  Outcome,
} from '#contracts';
import type { Log } from '#engine/service';
import { draft } from '#engine/store';
import type { Write } from '#engine/store';
import type { Definitions } from '#hooks';
import type { CausedExecutions } from '../../../hooks/src/dispatcher/caused-executions.js';
import { ExecutionJob } from '../../../hooks/src/dispatcher/execution-job.js';
import { SOURCE, startsFor } from '../../../hooks/src/dispatcher/starts.js';
import { SessionJob } from '../../../sessions/src/dispatcher/session-job.js';
import { Sessions } from '../../../sessions/src/dispatcher/sessions.js';
import type { SessionChange } from '../../../sessions/src/session-facts.js';
import { StaleWork } from '../../../workflows/src/dispatcher/stale-work.js';
import { ConcurrencyLimits } from './concurrency-limits.js';
import { Debounces } from './debounces.js';
import type { DispatcherMetrics } from './dispatcher-metrics.js';
import type { Job, JobFact, NextAttempt } from './job.js';
import { Lanes } from './lanes.js';
import { RateLimits } from './rate-limits.js';
import { ReadyQueues } from './ready-queues.js';

interface DispatchOptions {
  definitions: Definitions;
  log: Log;
  jobMetrics: Pick<DispatcherMetrics, 'started' | 'ended'>;
  leaseTicks: number;
  /**
   * The last position of the backup that this store was restored from. Work that was unfinished then may have been
   * done since.
   */
  restoredThrough: number;
  /** Runs a step that no request asked for, and commits it. */
  later: (step: () => void) => void;
}

/** The dispatcher's jobs, and which of them may run. Each method changes memory at once; `CommitBatcher` commits it. */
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
  readonly sessions = new Sessions({
    config: () => this.definitions.config,
    record: (job, fact, origin) => {
      this.record(job, fact, origin);
    },
    reconsider: (stream) => {
      const job = this.jobs.get(stream);
      if (job) this.changed.add(job);
    },
  });
  readonly staleWork = new StaleWork({
    stop: (job, reason) => this.cancel(job.stream, undefined, reason),
    refuseMerge: (job, refusal) => {
      this.record(job, job.refused(refusal));
    },
    reconsider: (job) => this.changed.add(job),
    wake: () => {
      this.options.later(() => undefined);
    },
  });
  readonly definitions: Definitions;
  /** The jobs that a worker is running, each with the heartbeat periods left of its lease. */
  readonly leases = new Map<Job, number>();
  private readonly uncommitted = new Map<Job, Draft<JobFact>[]>();
  /** The jobs whose place in `ready` may be out of date. */
  private readonly changed = new Set<Job>();
  private readonly ended = new Set<Job>();
  private checkpoint?: number;

  constructor(private readonly options: DispatchOptions) {
    this.definitions = options.definitions;
  }

  /**
   * Takes over the unfinished jobs of an earlier dispatcher. A job that has begun keeps its lane and its concurrency
   * slot.
   */
  recover(jobs: Job[]): void {
    const rank = ({ lease, status }: Job): number =>
      lease?.state === 'running' ? 0 : status === 'running' ? 1 : 2;
    for (const job of jobs.toSorted((a, b) => rank(a) - rank(b))) this.adopt(job);
  }

  adopt(job: Job): void {
    this.jobs.set(job.stream, job);
    if (job instanceof SessionJob) this.sessions.add(job);
    if (job instanceof ExecutionJob) {
      const earlier = this.debounces.add(job);
      if (earlier) this.record(earlier, earlier.superseded(job.event));
    }
    this.place(job);
  }

  handle(event: HooklineEvent, caused: CausedExecutions): void {
    if (event.stream === DEFINITIONS_STREAM) this.definitions.apply(event as HooklineEvent<DefinitionFact>);
    // A new configuration may supply the runner or handler that a job was waiting for, and a pause holds some jobs.
    if (['hook:configured', 'hook:work-paused', 'hook:work-resumed'].includes(event.type))
      for (const job of this.jobs.values()) this.changed.add(job);
    this.sessions.handle(event);
    this.staleWork.handle(event);
    for (const start of startsFor(event, this.definitions, caused)) {
      const job = new ExecutionJob(start, event);
      this.uncommitted.set(job, [start]);
      this.adopt(job);
      if (event.position <= this.options.restoredThrough) this.interrupt([job.stream]);
    }
    this.checkpoint = event.position;
  }

  /** Ends what was unfinished in a backup. */
  interrupt(streams: string[]): void {
    for (const job of streams.map((stream) => this.jobs.get(stream))) {
      if (job?.isUnfinished)
        this.record(job, job.interrupted('it was unfinished in the backup that was restored'));
    }
  }

  /** The first attempts in a queue, in the order in which they are to be claimed. */
  offers(queue: string, most: number): [Job, AttemptId][] {
    this.refresh();
    return this.ready.first(queue, most);
  }

  /** The attempt of this job that a worker may claim now. */
  claimable(job: Job): AttemptId | undefined {
    this.refresh();
    return this.ready.dueOf(job)?.offer;
  }

  claim(job: Job, claim: Omit<Claim, 'job'>): void {
    const admitted = this.rateLimits.begin(job);
    if (admitted) this.record(job, admitted);
    this.record(job, job.claimed(claim));
    if (claim.action === 0 && claim.attempt === 1) this.options.jobMetrics.started(job);
  }

  renewLease(job: Job): void {
    if (this.leases.has(job)) this.leases.set(job, this.options.leaseTicks);
  }

  finish(job: Job, outcome: Outcome): void {
    if (!job.lease) return;
    if (job instanceof SessionJob) this.sessions.learnFrom(job, outcome);
    this.record(job, job.finished(job.lease, outcome, new Date().toISOString(), this.definitions));
  }

  cancel(stream: string, user?: string, reason?: string): DispatcherAnswer<'cancel'> {
    const job = this.jobs.get(stream);
    if (!job?.isUnfinished) return { refusal: `it has already ended (${job?.status})` };
    const isRepeat = job instanceof SessionJob ? job.isStopping(reason) : job.isCancelling;
    if (!isRepeat) this.record(job, job.cancelled(reason), { user });
    return {};
  }

  retry(stream: string, user?: string, latest?: boolean): DispatcherAnswer<'retry'> {
    const job = this.jobs.get(stream);
    if (!(job instanceof ExecutionJob)) return { refusal: 'it is not an execution' };
    const fact = job.retried(latest ? this.definitions : undefined);
    if ('refusal' in fact) return fact;
    this.record(job, fact, { user });
    return {};
  }

  /** The queues that have gained work since the last call. */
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
    for (const job of this.ended) {
      if (job.isUnfinished) continue;
      this.jobs.delete(job.stream);
      if (job instanceof SessionJob) this.sessions.forget(job);
      if (this.uncommitted.has(job)) this.announce(job);
    }
    this.ended.clear();
    this.uncommitted.clear();
  }

  close(): void {
    this.debounces.close();
    this.rateLimits.close();
    this.ready.close();
  }

  /** Brings `ready` up to date with the jobs that have changed. */
  private refresh(): void {
    const { definitions, debounces, lanes, sessions, staleWork } = this;
    for (const job of this.changed) {
      if (job instanceof SessionJob) sessions.plan(job);
      this.changed.delete(job);
      const isBehind =
        debounces.isWaiting(job) ||
        staleWork.isUnchecked(job) ||
        (lanes.ahead(job) ?? sessions.suspendedFor(job) ?? staleWork.stoppingAhead(job));
      const due = isBehind ? undefined : job.due(definitions);
      this.ready.set(job, due && this.admit(job, due) ? due : undefined);
    }
  }

  /** Whether an attempt whose turn has come needs only a worker. If it is skipped or delayed, that is recorded. */
  private admit(job: Job, { lacks, waitsFor, notBefore }: NextAttempt): boolean {
    const isStuck = lacks !== undefined || (waitsFor !== undefined && notBefore === undefined);
    if (job instanceof ExecutionJob) {
      const skips = job.skipped();
      // The rate limit comes before the slot, so that a job that waits for a time holds no slot.
      const isDelayed = skips.length === 0 && !isStuck && !this.rateLimits.take(job);
      for (const fact of isDelayed ? job.delayed() : skips) this.record(job, fact);
      if (isDelayed || skips.length > 0) return false;
    }
    return !isStuck && this.slots.take(job);
  }

  private record(job: Job, fact: JobFact, origin?: { user?: string; id?: string }): void {
    const record = draft(
      { ...fact, subject: job.subject },
      { source: SOURCE, time: new Date().toISOString(), cause: job.cause, ...origin },
    );
    job.apply(record);
    if (job instanceof ExecutionJob && !job.isReplaceable) this.debounces.forget(job);
    this.uncommitted.set(job, [...(this.uncommitted.get(job) ?? []), record]);
    this.place(job);
    if (job instanceof SessionJob) this.sessions.note(job, record as Draft<SessionChange>);
  }

  /** Brings the lanes, slots and leases in line with a job's state. */
  private place(job: Job): void {
    this.changed.add(job);
    this.staleWork.note(job);
    if (job.lease?.state === 'running') this.leases.set(job, this.options.leaseTicks);
    else this.leases.delete(job);

    if (job.isUnfinished) {
      if (!this.debounces.isWaiting(job)) this.lanes.join(job);
      if (this.leases.has(job)) this.slots.take(job);
    } else {
      this.ended.add(job);
      this.rateLimits.leave(job);
      for (const next of [this.lanes.leave(job), ...this.slots.leave(job)]) if (next) this.changed.add(next);
    }
  }

  private announce(job: Job): void {
    const { stream, label, status, error, subject, cause } = job;
    this.options.jobMetrics.ended(job);
    const message = `${label} ${status}${subject === undefined ? '' : ` on ${subject}`}${error === undefined ? '' : `: ${error}`}`;
    this.options.log[error === undefined ? 'info' : 'warn'](
      { job: stream, correlationId: cause.correlationid },
      message,
    );
  }
}
