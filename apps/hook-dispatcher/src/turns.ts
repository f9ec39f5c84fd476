import { gather } from '#store';
import type { EventStore, Term } from '#store';
import type { Dispatch } from './dispatch.js';
import type { Job } from './jobs/job.js';
import { loadJobs } from './jobs/load.js';

interface Request {
  jobs: string[];
  /** Decides now, and returns what gives the answer after the commit. */
  step: () => () => void;
  reject: (error: unknown) => void;
}

const RECOVERY_PAGE = 1000;

/**
 * Applies everything that happens to the dispatcher one step at a time, and commits in turns: all the steps that
 * arrive during one commit share the next. Nothing is answered or offered before it is committed.
 */
export class Turns {
  private readonly failure = new AbortController();
  /** After a failed commit, memory is ahead of the store and cannot be used again. */
  readonly failed: AbortSignal = this.failure.signal;
  private waiting: Request[] = [];
  private lastTurn = 0;
  private turning?: Promise<void>;

  constructor(
    private readonly store: EventStore,
    private readonly term: Term,
    private readonly dispatch: Dispatch,
  ) {}

  readonly fail = (error: unknown): void => {
    this.failure.abort(error);
  };

  async recover(): Promise<void> {
    const open = await this.store.openStreams();
    const jobs: Job[] = [];
    for (let from = 0; from < open.length; from += RECOVERY_PAGE) {
      jobs.push(
        ...(await loadJobs(this.store, open.slice(from, from + RECOVERY_PAGE), this.dispatch.sessions)),
      );
    }
    // A debounced execution joins its lane late, so an older one may be behind the one that has begun.
    for (const job of jobs) if (job.status === 'running') this.dispatch.adopt(job);
    for (const job of jobs) if (job.status !== 'running') this.dispatch.adopt(job);
    this.dispatch.afterCommit();
  }

  take<Answer>(jobs: string[], step: (dispatch: Dispatch) => Answer): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ jobs, reject, step: () => resolve.bind(undefined, step(this.dispatch)) });
      this.turning ??= this.turn();
    });
  }

  async close(): Promise<void> {
    await this.turning;
  }

  private async turn(): Promise<void> {
    do {
      await gather(this.lastTurn);
      const requests = this.waiting;
      this.waiting = [];
      this.lastTurn = requests.length;
      try {
        await this.commit(requests);
      } catch (error) {
        this.fail(error);
        for (const { reject } of requests) reject(error);
      }
    } while (this.waiting.length > 0);
    this.turning = undefined;
  }

  private async commit(requests: Request[]): Promise<void> {
    const { store, dispatch, term } = this;
    this.failed.throwIfAborted();
    const missing = new Set(
      requests.flatMap(({ jobs }) => jobs).filter((stream) => !dispatch.jobs.has(stream)),
    );
    for (const job of await loadJobs(store, [...missing], dispatch.sessions)) dispatch.adopt(job);

    const answers = requests.map(({ step }) => step());
    const { writes, checkpoint } = dispatch.takeUncommitted();
    if (writes.length > 0 || checkpoint !== undefined) {
      await store.appendAsLeader(writes, { name: term.name, epoch: term.epoch, checkpoint });
    }
    dispatch.afterCommit();
    for (const answer of answers) answer();
  }
}
