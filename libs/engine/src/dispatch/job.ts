import type { Assignment, Cause, Claim, Draft, Fact, AttemptId, Outcome, WaitReason } from '#contracts';
import type { Definitions } from '#hooks';
import type { Owner } from '../../../sessions/src/owner.js';
import type { AttemptLease } from '../attempt-lease.js';

export type JobFact = Fact<string, unknown>;

/** The next attempt of a job. */
export interface NextAttempt {
  offer: AttemptId;
  queue: string;
  /** The end of a retry's backoff, in epoch milliseconds. */
  notBefore?: number;
  lastError?: string;
  /** Why a session cannot run now. If that passes by itself, `notBefore` says when to look again. */
  waitsFor?: WaitReason;
  /** What must be configured before the job can run. */
  lacks?: string;
  /** What to say while its queue has no worker, if no service of Hookline's would serve it. */
  unserved?: string;
}

export type AttemptInput = Pick<
  Assignment,
  'type' | 'fields' | 'timeout' | 'failures' | 'event' | 'variables'
>;

/** What the dispatcher supervises: an execution or an agent session. The rules themselves are in `#lifecycle`. */
export interface Job {
  readonly stream: string;
  readonly version: number;
  readonly lane: string | undefined;
  readonly owner?: Owner;
  /** The concurrency limit that it counts against. */
  readonly slot?: { key: string; limit: number };
  /** The rate limit that it must pass before it begins; none once it has. */
  readonly rateLimit?: { key: string; limit: number; per: number };
  /** `until` is in epoch milliseconds. */
  readonly debounce?: { key: string; until: number };
  /** The subject and cause of its records. */
  readonly subject: string | undefined;
  readonly cause: Cause;
  /** The job's name in messages. */
  readonly label: string;
  readonly status: string;
  readonly error: string | undefined;

  readonly isUnfinished: boolean;
  /** Whether its worker is to stop the attempt. */
  readonly isCancelling: boolean;
  /** The claim whose result would count. */
  readonly lease: AttemptLease | undefined;
  /** The queue of the attempt that is running or due. */
  queueIn(definitions: Definitions): string;

  apply(record: Draft<JobFact>): void;
  due(definitions: Definitions): NextAttempt | undefined;
  /** The input for the worker that claims the next attempt. */
  work(definitions: Definitions): AttemptInput;

  claimed(claim: Omit<Claim, 'job'>): JobFact;
  finished(
    lease: AttemptLease,
    outcome: Outcome & { lapsed?: true },
    now: string,
    definitions: Definitions,
  ): JobFact;
  cancelled(reason?: string): JobFact;
  /** The fact that ends the job as interrupted, whether or not it has begun or could be repeated. */
  interrupted(error: string): JobFact;
}
