import { DEFINITIONS_STREAM, isInStream, isOnBoard, jsonBytes, KIB, LIMITS, SESSION_QUEUE } from '#contracts';
import type {
  Assignment,
  Claim,
  DefinitionFact,
  DispatcherAnswer,
  Draft,
  Heartbeat,
  HooklineEvent,
  Outcome,
} from '#contracts';
import type { Definitions } from '#hooks';
import type { SessionFact } from '#lifecycle';
import type { Log } from '#service';
import { draft } from '#store';
import type { ScopedTokens, Write } from '#store';
import type { Family } from './families.js';
import { ExecutionJob } from './jobs/execution-job.js';
import type { Due, Job, JobFact } from './jobs/job.js';
import { SessionJob } from './jobs/session-job.js';
import { Lanes } from './lanes.js';
import { Debounces } from './debounces.js';
import { Slots } from './slots.js';
import type { Meter } from './meter.js';
import type { Offers } from './offers.js';
import { Sessions } from './sessions.js';
import { SOURCE, startsFor } from './starts.js';

interface Parts {
  definitions: Definitions;
  tokens: ScopedTokens;
  offers: Offers;
  log: Log;
  meter: Meter;
  leaseTicks: number;
  api: { readonly url: string };
  /** The head of the backup that this store was restored from. The deployment that made it may have done what was left. */
  restoredThrough: number;
  /** Takes a step that no request asked for, in a turn of its own. */
  later: (step: () => void) => void;
}

/** A worker that has missed this many heartbeats no longer counts as serving its queues. */
const PRESENCE_TICKS = 3;

const LAPSED = { status: 'interrupted', error: 'its worker stopped answering', lapsed: true } as const;
const TOO_LARGE = {
  status: 'failed',
  error: `the action, its event and its steps' output are together over the limit of ${LIMITS.assignmentBytes / KIB} KiB`,
  permanent: true,
} as const;

/** The dispatcher's state and its decisions. Each method changes memory at once; `Turns` then commits what it recorded. */
export class Dispatch {
  /** Unfinished jobs, and for one turn those that were loaded to answer a request. */
  readonly jobs = new Map<string, Job>();
  readonly lanes = new Lanes();
  readonly slots = new Slots();
  readonly debounces = new Debounces((job) => {
    this.parts.later(() => {
      if (this.debounces.endWait(job)) this.place(job);
    });
  });
  readonly workers = new Map<
    string,
    { queues: string[]; programs: Heartbeat['programs']; ticksLeft: number }
  >();
  readonly sessions = new Sessions();
  readonly definitions: Definitions;
  /** Counted in ticks, not by the clock, so that they age only while heartbeats could be heard. */
  private readonly leases = new Map<Job, number>();
  private readonly uncommitted = new Map<Job, Draft<JobFact>[]>();
  private readonly changed = new Set<Job>();
  private checkpoint?: number;

  constructor(private readonly parts: Parts) {
    this.definitions = parts.definitions;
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

  handle(event: HooklineEvent, family: Family): void {
    if (event.stream === DEFINITIONS_STREAM) this.definitions.apply(event as HooklineEvent<DefinitionFact>);
    // What was waiting for a runner or a handler may have one now.
    if (event.type === 'hook:configured') for (const job of this.jobs.values()) this.changed.add(job);
    const spawned = isInStream(event, 'session') ? this.jobs.get(event.stream ?? '') : undefined;
    if (spawned) this.changed.add(spawned);
    if (event.type === 'task:completed' && isOnBoard(event)) this.dropRunnerless(event);
    for (const start of startsFor(event, this.definitions, family)) {
      const job = new ExecutionJob(start, event);
      this.uncommitted.set(job, [start]);
      this.adopt(job);
      if (event.position <= this.parts.restoredThrough) this.interrupt([job.stream]);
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

  claim({ job: stream, ...claim }: Claim): DispatcherAnswer<'claim'> {
    const job = this.jobs.get(stream);
    if (!job) return {};
    const offered = this.offered(job)?.offer;
    if (offered?.action === claim.action && offered.attempt === claim.attempt) {
      this.record(job, job.claimed(claim, this.definitions));
      if (claim.action === 0 && claim.attempt === 1) this.parts.meter.started(job);
    }
    const work =
      job.hold?.state === 'running' && job.hold.nonce === claim.nonce && job.work(this.definitions);
    if (!work) return {};

    const { tokens, api } = this.parts;
    const token = tokens.issue({ job: stream, action: claim.action, attempt: claim.attempt });
    const assignment: Assignment = { ...work, secrets: this.definitions.config.secrets, api: api.url, token };
    if (jsonBytes(assignment) <= LIMITS.assignmentBytes) return { assignment };
    this.finish(job, TOO_LARGE);
    return {};
  }

  offers(queue: string, most: number): DispatcherAnswer<'offers'> {
    return { offers: this.parts.offers.counter.handOut(queue, most) };
  }

  report({ job: stream, nonce }: Claim, outcome: Outcome): DispatcherAnswer<'report'> {
    const job = this.jobs.get(stream);
    if (job?.hold?.nonce !== nonce) return { accepted: false };
    this.finish(job, outcome);
    return { accepted: true };
  }

  heartbeat({ worker, queues, programs, claims }: Heartbeat): DispatcherAnswer<'heartbeat'> {
    this.workers.set(worker, { queues, programs, ticksLeft: PRESENCE_TICKS });
    const stop: DispatcherAnswer<'heartbeat'>['stop'] = [];
    for (const { job: stream, nonce } of claims) {
      const job = this.jobs.get(stream);
      if (job?.hold?.nonce !== nonce) {
        stop.push({ nonce, reason: 'superseded' });
        continue;
      }
      if (job.isCancelling) stop.push({ nonce, reason: 'cancelled' });
      if (this.leases.has(job)) this.leases.set(job, this.parts.leaseTicks);
    }
    const runners = queues.includes(SESSION_QUEUE) ? Object.values(this.definitions.config.runners) : [];
    return {
      stop,
      api: this.parts.api.url,
      programs: [...new Set(runners.flatMap(({ command }) => command.slice(0, 1)))],
    };
  }

  cancel(stream: string, user?: string): DispatcherAnswer<'cancel'> {
    const job = this.jobs.get(stream);
    if (!job?.isUnfinished) return { refusal: `it has already ended (${job?.status})` };
    if (!job.isCancelling) this.record(job, job.cancelled(), user);
    return {};
  }

  retry(stream: string, user?: string): DispatcherAnswer<'retry'> {
    const job = this.jobs.get(stream);
    const fact = job?.retried();
    if (!job || !fact)
      return { refusal: `its status is ${job?.status}, not failed, timed-out, interrupted or cancelled` };
    this.record(job, fact, user);
    return {};
  }

  /** Lets every held session of this one's root start, on a fresh budget. */
  release(stream: string, user?: string): DispatcherAnswer<'release'> {
    const job = this.jobs.get(stream);
    if (job?.status !== 'held') return { refusal: `it is ${job?.status}, not held` };
    for (const each of this.sessions.purseOf(job.cause.correlationid).sessions) {
      if (each.status === 'held') this.record(each, each.released(), user);
    }
    return {};
  }

  /** One heartbeat period has passed. */
  tick(isConnected: boolean): void {
    for (const [id, worker] of this.workers) if (--worker.ticksLeft < 0) this.workers.delete(id);
    for (const [job, ticksLeft] of this.leases) {
      if (!isConnected) this.leases.set(job, this.parts.leaseTicks);
      else if (ticksLeft > 0) this.leases.set(job, ticksLeft - 1);
      else this.finish(job, LAPSED);
    }
  }

  takeUncommitted(): { writes: Write[]; checkpoint?: number } {
    for (const job of this.changed) {
      const held = job instanceof SessionJob ? job.held(this.definitions) : undefined;
      if (held) this.record(job, held);
    }
    const writes = [...this.uncommitted].map(([job, events]) => ({
      events,
      stream: { name: job.stream, version: job.version - events.length, open: job.isUnfinished },
    }));
    const { checkpoint } = this;
    this.checkpoint = undefined;
    return { writes, checkpoint };
  }

  afterCommit(): void {
    for (const job of this.changed) {
      this.parts.offers.set(job.stream, this.offered(job));
      if (job.isUnfinished) continue;
      this.jobs.delete(job.stream);
      if (job instanceof SessionJob) this.sessions.forget(job);
      if (this.uncommitted.has(job)) this.announce(job);
    }
    this.changed.clear();
    this.uncommitted.clear();
  }

  /** A task that was worked by hand must not start its old agents on the day that their roles get a runner. */
  private dropRunnerless({ subject, position }: HooklineEvent): void {
    for (const job of this.sessions.all()) {
      if (job.subject !== subject || job.position > position || !job.lacksRunner(this.definitions.config))
        continue;
      this.record(job, job.cancelled('its task was done before its role had a runner'));
    }
  }

  /** The attempt that a worker may claim. */
  private offered(job: Job): Due | undefined {
    const due =
      this.debounces.isWaiting(job) || this.lanes.ahead(job) ? undefined : job.due(this.definitions);
    return due && due.lacks === undefined && this.slots.take(job) ? due : undefined;
  }

  private finish(job: Job, outcome: Outcome): void {
    if (job.hold) this.record(job, job.finished(job.hold, outcome, new Date().toISOString()));
  }

  private record(job: Job, fact: JobFact, user?: string): void {
    const record = draft(
      { ...fact, subject: job.subject },
      { source: SOURCE, time: new Date().toISOString(), cause: job.cause, user },
    );
    job.apply(record);
    this.debounces.forget(job);
    this.uncommitted.set(job, [...(this.uncommitted.get(job) ?? []), record]);
    this.place(job);
    if (!(job instanceof SessionJob)) return;
    this.sessions.note(record.correlationid, fact as SessionFact);
    for (const sibling of this.sessions.purseOf(record.correlationid).sessions) this.changed.add(sibling);
  }

  /** Brings the lanes, slots and leases in line with a job's state. */
  private place(job: Job): void {
    this.changed.add(job);
    if (job.hold?.state === 'running') this.leases.set(job, this.parts.leaseTicks);
    else this.leases.delete(job);

    if (job.isUnfinished) {
      if (!this.debounces.isWaiting(job)) this.lanes.join(job);
      if (job.status === 'running') this.slots.take(job);
    } else {
      for (const next of [this.lanes.leave(job), ...this.slots.leave(job)]) if (next) this.changed.add(next);
    }
  }

  private announce(job: Job): void {
    const { stream, label, status, error, subject, cause } = job;
    this.parts.meter.ended(job);
    const message = `${label} ${status}${subject === undefined ? '' : ` on ${subject}`}${error === undefined ? '' : `: ${error}`}`;
    this.parts.log[error === undefined ? 'info' : 'warn'](
      { job: stream, correlationId: cause.correlationid },
      message,
    );
  }
}
