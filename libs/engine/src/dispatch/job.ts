import type {
  Assignment,
  AttemptId,
  Cause,
  Claim,
  Draft,
  Fact,
  HooklineEvent,
  Outcome,
  WaitReason,
  WorkRequest,
} from '#contracts';
import type { AttemptLease } from '../attempt-lease.js';

export type JobFact = Fact<string, unknown>;

export interface NextAttempt {
  offer: AttemptId;
  queue: string;
  /** The end of a retry's backoff, in epoch milliseconds. */
  notBefore?: number;
  lastError?: string;
  /** Why the job cannot run now. If that passes by itself, `notBefore` says when to look again. */
  waitsFor?: WaitReason;
  lacks?: string;
  /** It runs a task's code, so a worker whose machine has no sandbox is not given it. */
  needsSandbox?: boolean;
  /** What to say while the queue has no worker, if no service of Hookline's would serve it. */
  unserved?: string;
  /** A person is told of this wait in another way, so the dispatcher does not list it as stuck. */
  isReportedElsewhere?: boolean;
}

export type AttemptInput = Omit<Assignment, 'api' | 'token'>;

/** `lapsed` says that the worker stopped answering, where a clean stop reports `interrupted` itself. */
export type LeaseOutcome = Outcome & { lapsed?: true };

/** Work with a stream of its own, which workers do one attempt at a time. Methods in the past tense only make facts. */
export interface Job {
  readonly kind: JobKind;
  readonly stream: string;
  readonly version: number;
  readonly subject: string | undefined;
  readonly cause: Cause;
  /** The job's name in messages. Within a queue, labels take turns. */
  readonly label: string;
  readonly status: string;
  readonly error: string | undefined;
  readonly isUnfinished: boolean;
  readonly isCancelling: boolean;
  readonly lease: AttemptLease | undefined;
  readonly queue: string;

  readonly lane?: string;
  readonly slot?: { key: string; limit: number };
  /** Unset once the job has begun. */
  readonly rateLimit?: { key: string; limit: number; per: number };
  /** `until` is in epoch milliseconds. */
  readonly debounce?: { key: string; until: number };
  readonly isReplaceable?: boolean;

  apply(record: Draft<JobFact>): void;
  nextAttempt(): NextAttempt | undefined;
  attemptInput(): AttemptInput;

  claimed(claim: Omit<Claim, 'job'>): JobFact;
  finished(lease: AttemptLease, outcome: LeaseOutcome, now: string): JobFact[];
  cancelled(reason?: string): JobFact[];
  /** Ends the job, whether or not it has begun or could be repeated. */
  interrupted(error: string): JobFact;
  skipped?(): JobFact[];
  delayed?(): JobFact[];
  superseded?(by: Job): JobFact[];
}

export type ConnectedWorker = Omit<WorkRequest, 'running' | 'results' | 'maxBytes'>;

/** What a feature adds to the dispatcher, for one term. Only the synchronous methods and `check` may record facts. */
export interface DispatchPlugin {
  /** Reads what `handle` needs for these events. Returns the streams of the jobs that they hand to the dispatcher. */
  prepare?(events: HooklineEvent[]): Promise<string[]>;
  handle?(event: HooklineEvent): void;
  note?(job: Job): void;
  holdsBack?(job: Job): WaitReason | undefined;
  wantsNoWorker?(job: Job): boolean;
  isUnchecked?(job: Job): boolean;
  canRun?(job: Job, worker: ConnectedWorker): boolean;
  /** Whether a worker that could run a job is to leave it to another of those that are connected. */
  prefersOther?(job: Job, worker: ConnectedWorker, all: ConnectedWorker[]): boolean;
  /** Runs before workers are given any work. */
  check?(): Promise<void>;
  run?(signal: AbortSignal): Promise<void>;
}

/** A plugin that brings jobs of its own. These methods are called for those jobs alone. */
export interface JobKind<J extends Job = Job> extends DispatchPlugin {
  readonly services: ReadonlyMap<string, string>;
  /** Whether a worker that falls silent just as the dispatcher is stopped cleanly counts as stopped cleanly too. */
  readonly stopsWithDispatcher?: boolean;
  restore(records: HooklineEvent[]): Promise<J[]>;
  programsFor?(queues: string[]): string[];
  adopted?(job: J): void;
  plan?(job: J): void;
  recorded?(job: J, record: Draft<JobFact>): void;
  /** Called once the job's end is committed. */
  ended(job: J): void;
  forget?(job: J): void;
}

export function isJobKind(plugin: DispatchPlugin): plugin is JobKind {
  return 'restore' in plugin;
}
