import { attemptKey, jsonBytes, KIB, LIMITS } from '#contracts';
import type { Claim, AttemptId, Outcome, WorkAnswer, WorkRequest } from '#contracts';
import type { ScopedTokens } from '#engine/store';
import type { Dispatch } from './dispatch.js';
import type { ConnectedWorker, Job } from './job.js';

const PRESENCE_TICKS = 3;
/** The part of a message that is reserved for everything but its assignments. */
const ENVELOPE_BYTES = 64 * KIB;

const LAPSED = { status: 'interrupted', error: 'its worker stopped answering', lapsed: true } as const;
const SHUT_DOWN = { status: 'interrupted', error: 'its worker was shut down' } as const;

/** Work is assigned only in the answer to a request, so a dead worker gets none after its last request. */
export class Workers {
  readonly present = new Map<string, ConnectedWorker & { ticksLeft: number }>();
  /**
   * The jobs that ran when the last dispatcher was stopped cleanly, and whose workers have not been heard since. A
   * worker that is stopped at the same moment has nobody to report to, so its silence is no crash.
   */
  readonly runningAtStop = new Set<Job>();
  private readonly unanswered: { request: WorkRequest; answer: WorkAnswer }[] = [];

  constructor(
    private readonly dispatch: Dispatch,
    private readonly tokens: Pick<ScopedTokens, 'issue'>,
    private readonly apiUrl: () => string,
  ) {}

  /** Records a request's results. `assign` then fills in the answer, once all that shares its commit is known. */
  receive(request: WorkRequest): WorkAnswer {
    const { results, running, maxBytes: _, ...worker } = request;
    const { nonce, free } = worker;
    this.present.set(nonce, { ...worker, ticksLeft: PRESENCE_TICKS });
    for (const { outcome, ...attempt } of results) {
      const job = this.claimedJob({ ...attempt, nonce });
      if (job) this.dispatch.finish(job, outcome);
    }
    const answer: WorkAnswer = {
      commands: [],
      stop: running.flatMap((attempt) => this.renew({ ...attempt, nonce })),
      api: this.apiUrl(),
      programs: this.dispatch.kinds.flatMap((kind) => kind.programsFor?.(Object.keys(free)) ?? []),
    };
    this.unanswered.push({ request, answer });
    return answer;
  }

  assign(): void {
    for (const { request, answer } of this.unanswered.splice(0)) this.fill(request, answer);
  }

  hasFreeSlot(queue: string): boolean {
    return [...this.present.values()].some(({ free }) => (free[queue] ?? 0) > 0);
  }

  /** Called once a heartbeat period. Leases age only while heartbeats could be heard. */
  tick(isConnected: boolean): void {
    const { dispatch, present } = this;
    for (const [nonce, worker] of present) if (--worker.ticksLeft < 0) present.delete(nonce);
    for (const [job, ticksLeft] of dispatch.leases) {
      if (!isConnected) dispatch.renewLease(job);
      else if (ticksLeft > 0) dispatch.leases.set(job, ticksLeft - 1);
      else dispatch.finish(job, this.runningAtStop.delete(job) ? SHUT_DOWN : LAPSED);
    }
  }

  /** Renews a claim's lease. Returns the order to stop, if its attempt is not to go on. */
  private renew({ nonce, ...attempt }: Omit<Claim, 'worker'>): WorkAnswer['stop'] {
    const job = this.claimedJob({ ...attempt, nonce });
    if (!job) return [{ ...attempt, reason: 'superseded' }];
    this.dispatch.renewLease(job);
    this.runningAtStop.delete(job);
    return job.isCancelling ? [{ ...attempt, reason: 'cancelled' }] : [];
  }

  private fill(request: WorkRequest, answer: WorkAnswer): void {
    const { worker, nonce, free, running, maxBytes, copy } = request;
    const claimant = { worker, nonce, ...(copy !== undefined && { remote: true as const }) };
    const { dispatch } = this;
    const limit = Math.min(LIMITS.assignmentBytes, maxBytes - ENVELOPE_BYTES);
    let room = limit;

    const send = (job: Job, attempt: AttemptId): boolean => {
      const { queue } = job;
      const assignment = { ...job.attemptInput(), api: this.apiUrl(), token: this.tokens.issue(attempt) };
      const command = { ...attempt, queue, assignment };
      const bytes = jsonBytes(command);
      if (bytes > room && bytes <= limit) {
        answer.more = true;
        return false;
      }
      if (!dispatch.leases.has(job))
        dispatch.claim(job, { action: attempt.action, attempt: attempt.attempt, ...claimant });
      if (bytes > limit) {
        dispatch.finish(job, tooLargeOutcome(limit));
        return true;
      }
      room -= bytes;
      if (queue in free) free[queue] = (free[queue] ?? 0) - 1;
      answer.commands.push(command);
      answer.stop.push(...this.renew({ ...attempt, nonce }));
      return true;
    };

    // A worker lists each attempt until its result is confirmed, so a claim that it does not list never arrived.
    const received = new Set(running.map(attemptKey));
    for (const job of [...dispatch.leases.keys()]) {
      if (job.lease?.nonce !== nonce) continue;
      const attempt = { job: job.stream, action: job.lease.action, attempt: job.lease.attempt };
      if (!received.has(attemptKey(attempt)) && !send(job, attempt)) return;
    }
    const all = [...this.present.values()];
    for (const queue of Object.keys(free)) {
      while ((free[queue] ?? 0) > 0) {
        const next = dispatch.nextOffer(queue, request, all);
        if (!next) break;
        if (!send(...next)) return;
      }
    }
  }

  private claimedJob({ job: stream, action, attempt, nonce }: Omit<Claim, 'worker'>): Job | undefined {
    const job = this.dispatch.jobs.get(stream);
    const lease = job?.lease;
    return lease?.nonce === nonce && lease.action === action && lease.attempt === attempt ? job : undefined;
  }
}

function tooLargeOutcome(limit: number): Outcome {
  const error = `the action, its event and its steps' output are together over the limit of ${Math.floor(limit / KIB)} KiB`;
  return { status: 'failed', error, permanent: true };
}
