import { LRUCache } from 'lru-cache';
import { isInStream } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { EventStore } from '#engine/store';
import type { Job } from '../../../engine/src/dispatch/job.js';
import { ExecutionJob } from '../../../hooks/src/dispatcher/execution-job.js';
import { SessionJob } from '../../../sessions/src/dispatcher/session-job.js';
import { streamOfOwner, whyOwnerEnded } from '../../../sessions/src/owner.js';
import { EMPTY_BOARD, foldBoard } from '../../../tasks/src/board.js';
import type { Board, BoardFact } from '../../../tasks/src/board.js';
import type { MergeRefusal } from '../../../tasks/src/merge-refusal.js';
import { foldWorkflow } from '../workflow.js';
import type { WorkflowFact, WorkflowState } from '../workflow.js';

/** What `StaleWork` needs of the dispatcher. */
export interface StaleWorkHost {
  stop(job: Job, reason: string): void;
  refuseMerge(job: ExecutionJob, refusal: MergeRefusal): void;
  /** Says that a job's place in the ready queues may be out of date. */
  reconsider(job: Job): void;
  /** Asks for a commit, before which `check` is called. */
  wake(): void;
}

type Present = { board?: Board; workflow?: WorkflowState };

const CACHED_BOARDS = 100;

/** The events of a board after which some of its work may be unwanted. */
const SETBACKS = ['task:cancelled', 'task:blocked', 'task:rejected', 'task:reopened', 'chain:rejected'];

/**
 * Stops the jobs whose owner has ended, and the merges whose task or chain no longer stands. Such a job is given to no
 * worker until it has been checked against the store, so it cannot start although the dispatcher is behind in the history.
 */
export class StaleWork {
  /** The unfinished jobs that depend on each stream. */
  private readonly dependents = new Map<string, Set<Job>>();
  private readonly unchecked = new Set<Job>();
  /** The agents of workflows that have been told to stop, and still run. */
  private readonly stopping = new Set<SessionJob>();
  private readonly boards = new LRUCache<string, { board: Board; version: number }>({ max: CACHED_BOARDS });

  constructor(private readonly host: StaleWorkHost) {}

  /** Takes account of a job that is new or has changed. */
  note(job: Job): void {
    if (job instanceof SessionJob && servesWorkflow(job)) this.noteAgent(job);
    for (const stream of streamsOf(job)) {
      const jobs = this.dependents.get(stream) ?? new Set<Job>();
      if (job.isUnfinished) {
        if (!jobs.has(job) || (job instanceof ExecutionJob && job.isAboutToMerge)) this.doubt(job);
        this.dependents.set(stream, jobs.add(job));
      } else if (jobs.delete(job) && jobs.size === 0) {
        this.dependents.delete(stream);
      }
    }
  }

  handle(event: HooklineEvent): void {
    if (!isInStream(event, 'workflow') && !SETBACKS.includes(event.type)) return;
    for (const job of this.dependents.get(event.stream ?? '') ?? []) this.doubt(job);
  }

  isUnchecked(job: Job): boolean {
    return this.unchecked.has(job);
  }

  /** The agent that a workflow's job waits for. It may be another workflow's, since all work in the same checkout. */
  stoppingAhead(job: Job): SessionJob | undefined {
    return servesWorkflow(job) ? [...this.stopping][0] : undefined;
  }

  async check(store: EventStore): Promise<void> {
    const jobs = [...this.unchecked];
    const streams = [...new Set(jobs.flatMap(streamsOf))];
    const states = new Map(
      await Promise.all(streams.map(async (stream) => [stream, await this.read(store, stream)] as const)),
    );
    for (const job of jobs) {
      this.unchecked.delete(job);
      this.host.reconsider(job);
      if (job.isUnfinished) this.judge(job, states);
    }
  }

  private noteAgent(job: SessionJob): void {
    if (job.isUnfinished && job.state.cancelling) this.stopping.add(job);
    else if (this.stopping.delete(job))
      for (const jobs of this.dependents.values()) for (const other of jobs) this.host.reconsider(other);
  }

  private judge(job: Job, states: Map<string | undefined, Present>): void {
    const reason = job.owner && whyOwnerEnded(job.owner, states.get(streamOfOwner(job.owner)) ?? {});
    if (reason !== undefined) {
      this.host.stop(job, reason);
    } else if (job instanceof ExecutionJob && job.isAboutToMerge) {
      const refusal = job.mergeRefusal(states.get(job.mergedBoard)?.board ?? EMPTY_BOARD);
      if (refusal) this.host.refuseMerge(job, refusal);
    }
  }

  private doubt(job: Job): void {
    if (this.unchecked.size === 0) this.host.wake();
    this.unchecked.add(job);
    this.host.reconsider(job);
  }

  private async read(store: EventStore, stream: string): Promise<Present> {
    if (isInStream({ stream }, 'workflow'))
      return { workflow: foldWorkflow(await store.readStreams<WorkflowFact>(stream)) };
    const known = this.boards.get(stream) ?? { board: EMPTY_BOARD, version: 0 };
    const later = await store.readStreamAfter<BoardFact>(stream, known.version);
    const board = later.length === 0 ? known.board : foldBoard(later, known.board);
    this.boards.set(stream, { board, version: known.version + later.length });
    return { board };
  }
}

function servesWorkflow({ owner }: Job): boolean {
  return owner?.of === 'stage' || owner?.of === 'workflow';
}

function streamsOf(job: Job): string[] {
  const streams = [job.owner && streamOfOwner(job.owner), job instanceof ExecutionJob && job.mergedBoard];
  return streams.filter((stream) => typeof stream === 'string');
}
