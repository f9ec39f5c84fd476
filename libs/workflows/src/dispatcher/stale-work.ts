import { LRUCache } from 'lru-cache';
import { isInStream, triggerOf } from '#contracts';
import type { HooklineEvent, WaitReason } from '#contracts';
import { currentStep } from '#engine';
import type { Dispatch, DispatchPlugin, Job } from '#engine/dispatch';
import type { EventStore } from '#engine/store';
import { ExecutionJob } from '#hooks/dispatcher';
import { executionOwner, streamOfOwner, whyOwnerEnded } from '#sessions';
import type { Owner } from '#sessions';
import { SessionJob } from '#sessions/dispatcher';
import { boardNamedIn, EMPTY_BOARD, foldBoard, isMerge, mergeRefusal } from '#tasks';
import type { Board, BoardFact } from '#tasks';
import { foldWorkflow } from '../workflow.js';
import type { WorkflowFact, WorkflowState } from '../workflow.js';

type Present = { board?: Board; workflow?: WorkflowState };

const CACHED_BOARDS = 100;

const SETBACKS = [
  'task:cancelled',
  'task:blocked',
  'task:rejected',
  'task:reopened',
  'task:taken',
  'chain:rejected',
];

/**
 * Stops the jobs whose owner has ended, and the merges whose task or chain no longer stands. Such a job is given to no
 * worker until it has been checked against the store, so it cannot start although the dispatcher is behind in the history.
 */
export class StaleWork implements DispatchPlugin {
  private readonly dependents = new Map<string, Set<Job>>();
  private readonly unchecked = new Set<Job>();
  private readonly stopping = new Set<SessionJob>();
  private readonly boards = new LRUCache<string, { board: Board; version: number }>({ max: CACHED_BOARDS });

  constructor(
    private readonly dispatch: Dispatch,
    private readonly store: EventStore,
  ) {}

  note(job: Job): void {
    if (job instanceof SessionJob && servesWorkflow(job)) this.noteAgent(job);
    for (const stream of streamsOf(job)) {
      const jobs = this.dependents.get(stream) ?? new Set<Job>();
      if (job.isUnfinished) {
        if (!jobs.has(job) || isAboutToMerge(job)) this.markUnchecked(job);
        this.dependents.set(stream, jobs.add(job));
      } else if (jobs.delete(job) && jobs.size === 0) {
        this.dependents.delete(stream);
      }
    }
  }

  handle(event: HooklineEvent): void {
    if (!isInStream(event, 'workflow') && !SETBACKS.includes(event.type)) return;
    for (const job of this.dependents.get(event.stream ?? '') ?? []) this.markUnchecked(job);
  }

  isUnchecked(job: Job): boolean {
    return this.unchecked.has(job);
  }

  /** A workflow's job waits for the agents of other workflows too, since all work in the same checkout. */
  holdsBack(job: Job): WaitReason | undefined {
    const [agent] = this.stopping;
    return agent && servesWorkflow(job)
      ? { code: 'order', text: `for session ${agent.id} to stop` }
      : undefined;
  }

  async check(): Promise<void> {
    const jobs = [...this.unchecked];
    const streams = [...new Set(jobs.flatMap(streamsOf))];
    const states = new Map(
      await Promise.all(streams.map(async (stream) => [stream, await this.read(stream)] as const)),
    );
    for (const job of jobs) {
      this.unchecked.delete(job);
      this.dispatch.reconsider(job);
      if (job.isUnfinished) this.judge(job, states);
    }
  }

  private noteAgent(job: SessionJob): void {
    if (job.isUnfinished && job.state.cancelling) this.stopping.add(job);
    else if (this.stopping.delete(job))
      for (const jobs of this.dependents.values()) for (const other of jobs) this.dispatch.reconsider(other);
  }

  private judge(job: Job, states: Map<string | undefined, Present>): void {
    const owner = ownerOfJob(job);
    const reason = owner && whyOwnerEnded(owner, states.get(streamOfOwner(owner)) ?? {});
    if (reason !== undefined) {
      this.dispatch.cancel(job.stream, undefined, reason);
    } else if (isAboutToMerge(job)) {
      const refusal = mergeRefusal(triggerOf(job.event), states.get(mergedBoard(job))?.board ?? EMPTY_BOARD);
      // A merge that a block kept from running is still wanted, so it ends as a failure, which a person is told of.
      const type = refusal?.isBlocked ? 'execution:failed' : 'execution:cancelled';
      if (refusal) this.dispatch.record(job, { type, data: { ...job.state.trigger, error: refusal.reason } });
    }
  }

  private markUnchecked(job: Job): void {
    if (this.unchecked.size === 0) this.dispatch.wake();
    this.unchecked.add(job);
    this.dispatch.reconsider(job);
  }

  private async read(stream: string): Promise<Present> {
    if (isInStream({ stream }, 'workflow'))
      return { workflow: foldWorkflow(await this.store.readStreams<WorkflowFact>(stream)) };
    const known = this.boards.get(stream) ?? { board: EMPTY_BOARD, version: 0 };
    const later = await this.store.readStreamAfter<BoardFact>(stream, known.version);
    const board = later.length === 0 ? known.board : foldBoard(later, known.board);
    this.boards.set(stream, { board, version: known.version + later.length });
    return { board };
  }
}

function ownerOfJob(job: Job): Owner | undefined {
  if (job instanceof SessionJob) return job.start.owner;
  if (!(job instanceof ExecutionJob)) return undefined;
  return executionOwner(
    job.event,
    job.state.steps.map(({ action }) => action),
    job.isCarried,
  );
}

function servesWorkflow(job: Job): boolean {
  const of = ownerOfJob(job)?.of;
  return of === 'stage' || of === 'workflow';
}

/** The stream of the task or chain whose work a job merges. A guard's transition is still being asked for, and so stands. */
function mergedBoard(job: Job): string | undefined {
  const merges =
    job instanceof ExecutionJob && !job.isGuard && job.state.steps.some(({ action }) => isMerge(action));
  return merges ? boardNamedIn(triggerOf(job.event)) : undefined;
}

function isAboutToMerge(job: Job): job is ExecutionJob {
  const isDue = job instanceof ExecutionJob && job.isUnfinished && job.lease?.state !== 'running';
  return isDue && isMerge(currentStep(job.state).action) && job.skipped().length === 0;
}

function streamsOf(job: Job): string[] {
  const owner = ownerOfJob(job);
  return [owner && streamOfOwner(owner), mergedBoard(job)].filter((stream) => stream !== undefined);
}
