import { LRUCache } from 'lru-cache';
import {
  FINISHED,
  isOnBoard,
  runnerOf,
  streamOfTask,
  taskNamedIn,
  TRIAL_QUEUE,
  triggerOf,
  WORKTREE_REQUESTED,
} from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { ConnectedWorker, Dispatch, DispatchPlugin, Job } from '#engine/dispatch';
import type { EventStore } from '#engine/store';
import { ExecutionJob } from '#hooks/dispatcher';
import { SessionJob } from '#sessions/dispatcher';
import type { Task } from '#tasks/api';
import { variablesOf } from '#templates';
import { bestOf } from '../placement.js';
import type { Place } from '../placement.js';

const REMEMBERED_CHECKOUTS = 10_000;

export function taskOf(job: Job): string | undefined {
  if (job instanceof SessionJob) return job.task;
  return job instanceof ExecutionJob ? taskNamedIn(variablesOf({ ...triggerOf(job.event) })) : undefined;
}

/**
 * Decides which worker a job goes to. Where a task's checkout is, is only a preference, so a new dispatcher need not know
 * it: any worker can go on from the last handover.
 */
export class Placements implements DispatchPlugin {
  /** By task, and by task and role, since a conversation stays where its agent ran. */
  private readonly places = new LRUCache<string, Place>({ max: REMEMBERED_CHECKOUTS });
  /** Whether a task has a worktree that any machine may hold. It is read from the store only once a remote worker asks. */
  private readonly movable = new LRUCache<string, boolean>({ max: REMEMBERED_CHECKOUTS });
  private readonly unchecked = new Map<Job, string>();
  private workers: ConnectedWorker[] = [];

  constructor(
    private readonly dispatch: Dispatch,
    private readonly store: EventStore,
  ) {}

  handle(event: HooklineEvent): void {
    if (isOnBoard(event) || event.type === WORKTREE_REQUESTED) this.movable.delete(event.subject ?? '');
  }

  note(job: Job): void {
    if (!(job instanceof SessionJob) || !job.lease || job.task === undefined) return;
    const { nonce, remote } = job.lease;
    const place = { copy: this.workers.find((worker) => worker.nonce === nonce)?.copy };
    if (remote && place.copy === undefined) return;
    this.places.set(job.task, place).set(`${job.task}\n${job.label}`, place);
  }

  isUnchecked(job: Job): boolean {
    return this.unchecked.has(job);
  }

  async check(): Promise<void> {
    for (const [job, task] of this.unchecked) {
      if (!this.movable.has(task)) this.movable.set(task, await this.readIsMovable(task));
      this.unchecked.delete(job);
      this.dispatch.reconsider(job);
    }
  }

  canRun(job: Job, { copy, programs }: ConnectedWorker): boolean {
    if (copy === undefined) return true;
    const runner =
      job instanceof SessionJob && runnerOf(job.kind.definitions.config, job.start.role, job.next.runner);
    if (runner && programs[runner.command[0] ?? ''] === false) return false;
    return this.runsRemotely(job) !== false;
  }

  prefersOther(job: Job, worker: ConnectedWorker, all: ConnectedWorker[]): boolean {
    this.workers = all;
    const { queue } = job;
    if (queue !== TRIAL_QUEUE && all.every(({ copy }) => copy === undefined)) return false;
    const runsRemotely = this.runsRemotely(job);
    if (runsRemotely !== true) return runsRemotely === undefined;
    const task = needOf(job) === 'in-worktree' ? taskOf(job) : undefined;
    if (task === undefined && queue !== TRIAL_QUEUE) return false;

    const serving = all.filter((each) => queue in each.free && this.canRun(job, each));
    // A command must see its task's files as the running agent has them.
    const agent = job instanceof ExecutionJob && task !== undefined ? this.agentOf(task) : undefined;
    if (agent && !agent.remote)
      return worker.copy !== undefined && serving.some(({ copy }) => copy === undefined);
    const isAway = agent && !all.some(({ nonce }) => nonce === agent.nonce);
    if (agent && (isAway || serving.some(({ nonce }) => nonce === agent.nonce)))
      return worker.nonce !== agent.nonce;

    const candidates = serving
      .filter(({ noSandbox }) => noSandbox === undefined || worker.noSandbox !== undefined)
      .map(({ nonce, copy, free }) => ({ nonce, copy, freeSlots: free[queue] ?? 0 }));
    const checkout =
      task === undefined ? undefined : (this.places.get(`${task}\n${job.label}`) ?? this.places.get(task));
    return !bestOf(candidates, checkout).some(({ nonce }) => nonce === worker.nonce);
  }

  /** `undefined` until the job's task has been checked, and meanwhile no worker gets the job. */
  private runsRemotely(job: Job): boolean | undefined {
    const need = needOf(job);
    if (need !== 'in-worktree') return need;
    const task = taskOf(job);
    if (task === undefined) return false;
    if (!this.movable.has(task) && !this.unchecked.has(job)) {
      this.unchecked.set(job, task);
      this.dispatch.reconsider(job);
      this.dispatch.wake();
    }
    return this.movable.get(task);
  }

  private agentOf(task: string): Job['lease'] {
    return [...this.dispatch.leases.keys()].findLast((job) => job instanceof SessionJob && job.task === task)
      ?.lease;
  }

  /** A person who has taken a task works in the user's workspace, and a finished task's worktree is freed there. */
  private async readIsMovable(subject: string): Promise<boolean> {
    const [requests, changes] = await Promise.all([
      this.store.read({ type: WORKTREE_REQUESTED, subject, limit: 1 }),
      this.store.read({ stream: streamOfTask(subject), subject, type: 'task:*', descending: true, limit: 1 }),
    ]);
    const task = changes.events[0]?.data.task as Task | undefined;
    return requests.events.length > 0 && task !== undefined && !task.taken && !FINISHED.includes(task.status);
  }
}

/** The MCP servers that a call selects are started in the user's workspace, with its files and credentials. */
function needOf(job: Job): boolean | 'in-worktree' {
  if (job instanceof SessionJob) return !job.start.call?.tools && 'in-worktree';
  return job instanceof ExecutionJob && job.runsRemotely;
}
