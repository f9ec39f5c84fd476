import type { EventStore, Fence } from '#engine/store';
import type { Dispatch } from './dispatch.js';
import { loadJobs } from './load.js';
import type { Workers } from './workers.js';

export interface DispatcherState {
  dispatch: Dispatch;
  workers: Workers;
}

interface Step {
  jobs: string[];
  /** Applies the step, and returns a function that sends its answer after the commit. */
  decide: () => () => void;
  reject: (error: unknown) => void;
}

/** How long a commit waits for an idle worker to answer its signal, so that the claim can share that commit. */
const WORKER_WAIT_MS = 4;

/** How long the requests of workers that were signalled early wait for the event. */
const EVENT_WAIT_MS = 10;

/**
 * Applies everything that happens to the dispatcher one step at a time. All the steps that arrive during one commit
 * share the next, and no step is answered before its commit.
 */
export class CommitBatcher {
  private readonly failure = new AbortController();
  /** After a failed commit, memory is ahead of the store and cannot be used again. */
  readonly failed: AbortSignal = this.failure.signal;
  private readonly waiting: Step[] = [];
  private flushing?: Promise<void>;
  private onStep?: () => void;
  private eventWait?: { ended: Promise<void>; end: () => void };

  constructor(
    private readonly store: EventStore,
    private readonly fence: Fence,
    private readonly state: DispatcherState,
    private readonly signalWork: (queue: string) => void,
  ) {}

  readonly fail = (error: unknown): void => {
    this.failure.abort(error);
  };

  /** Runs `step`, and answers once what it recorded is committed. `jobs` are loaded first, even if they have ended. */
  run<Answer>(jobs: string[], step: (state: DispatcherState) => Answer): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ jobs, reject, decide: () => resolve.bind(undefined, step(this.state)) });
      this.flushing ??= this.flush();
      this.onStep?.();
    });
  }

  /**
   * An event that is about to be committed is likely to give a queue work. If nothing else is going on, the queue's workers
   * are signalled now, and their requests wait until `eventsArrived`, so that the two take their way at the same time.
   */
  expect(queue: string): void {
    if (this.flushing ?? this.eventWait) return;
    this.signalWork(queue);
    let end = (): void => undefined;
    const ended = new Promise<void>((resolve) => (end = resolve));
    const timer = setTimeout(end, EVENT_WAIT_MS);
    this.eventWait = { ended, end };
    void ended.then(() => {
      clearTimeout(timer);
      this.eventWait = undefined;
    });
  }

  eventsArrived(): void {
    this.eventWait?.end();
  }

  async close(): Promise<void> {
    await this.flushing;
  }

  private async flush(): Promise<void> {
    do {
      await this.eventWait?.ended;
      // A worker has one request under way, so any pause here would leave its slots empty.
      await new Promise((resolve) => setImmediate(resolve));
      const batch: Step[] = [];
      try {
        await this.commit(batch);
      } catch (error) {
        this.fail(error);
        for (const { reject } of batch) reject(error);
      }
    } while (this.waiting.length > 0);
    this.flushing = undefined;
  }

  private async commit(batch: Step[]): Promise<void> {
    const { dispatch, workers } = this.state;
    const answers = await this.decide(batch);
    if (this.signalWorkers().some((queue) => workers.hasFreeSlot(queue))) {
      await this.nextStep();
      answers.push(...(await this.decide(batch)));
      this.signalWorkers();
    }
    const { writes, checkpoint } = dispatch.takeUncommitted();
    if (writes.length > 0 || checkpoint !== undefined) {
      const { name, epoch } = this.fence;
      await this.store.appendAsLeader(writes, { name, epoch, checkpoint });
    }
    dispatch.afterCommit();
    for (const answer of answers) answer();
  }

  private async decide(batch: Step[]): Promise<(() => void)[]> {
    const { dispatch, workers } = this.state;
    const steps = this.waiting.splice(0);
    batch.push(...steps);
    this.failed.throwIfAborted();
    const missing = new Set(steps.flatMap(({ jobs }) => jobs).filter((stream) => !dispatch.jobs.has(stream)));
    for (const job of await loadJobs(this.store, [...missing], dispatch.kinds)) dispatch.adopt(job);
    const answers = steps.map(({ decide }) => decide());
    for (const plugin of dispatch.plugins) if (plugin.check) await plugin.check();
    workers.assign();
    return answers;
  }

  /** A signal only makes workers ask, so it may go out before the commit. */
  private signalWorkers(): string[] {
    const queues = this.state.dispatch.takeGrownQueues();
    for (const queue of queues) this.signalWork(queue);
    return queues;
  }

  private async nextStep(): Promise<void> {
    if (this.waiting.length > 0) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.onStep = resolve;
      timer = setTimeout(resolve, WORKER_WAIT_MS);
    });
    clearTimeout(timer);
  }
}
