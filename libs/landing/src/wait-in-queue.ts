import type { Landing, WaitReason } from '#contracts';
import { awaitedTasks, branchUpTo, isOnChainBranch, subjectOf, taskToLandBranch } from '#tasks';
import type { Board, Dependency, TaskEntry } from '#tasks';
import { entriesOf, includesEntry, queueEntryOf } from './queue.js';
import type { QueueEntry, QueueObstacle, QueueRun, QueueState } from './queue.js';
import type { LandingStep } from './steps.js';
import type { Trial } from './trials.js';

export interface QueueView {
  target: string;
  state: QueueState;
  executionId?: string;
  running?: QueueRun;
  trials?: Trial[];
  reason?: WaitReason;
}

export type QueueWait =
  | { on: 'queue-entry' | 'resume' }
  | { on: 'queue-turn'; target: string; behind?: string; reason?: WaitReason }
  | { on: 'queue-obstacle'; target: string; obstacle: QueueObstacle; isShared: boolean; executionId?: string }
  | {
      on: 'queue-step';
      step: LandingStep;
      batchSize: number;
      hasFailed: boolean;
      executionId?: string;
      reason?: WaitReason;
    };

export type WaitOnChain = { branch: string } & (
  | { on: 'rest-of-chain'; awaited: Dependency[]; isFailing: boolean }
  | { on: 'last-of-chain'; last: string }
);

/** None for the task that is taking its chain's branch through the target's queue. */
export function waitOnChain(board: Board, { task }: TaskEntry, { per }: Landing): WaitOnChain | undefined {
  const { chainBranch: branch } = task;
  if (branch === undefined || !isOnChainBranch(task)) return undefined;
  const last = taskToLandBranch(board, per)?.task;
  if (last === task) return undefined;
  if (last && branchUpTo(board, last.id)?.tasks.some((each) => each.task === task))
    return { on: 'last-of-chain', branch, last: subjectOf(last) };
  const awaited = awaitedTasks(board).map((each) => ({ subject: subjectOf(each), status: each.status }));
  return { on: 'rest-of-chain', branch, awaited, isFailing: board.joins.at(-1)?.isFailing ?? false };
}

export function waitInQueue(
  board: Board,
  task: TaskEntry,
  { queue, isPaused }: { queue?: QueueView; isPaused: boolean },
): QueueWait {
  const entry = queueEntryOf(board, task);
  if (!queue || !entry) return { on: 'queue-entry' };

  const { target, state, running, executionId, reason } = queue;
  const batch = running ? entriesOf(running) : [];
  if (running && includesEntry(batch, entry)) {
    const hasFailed = running.step.step === 'verify' && running.step.entries.length === 0;
    return { on: 'queue-step', step: running.step, batchSize: batch.length, hasFailed, executionId, reason };
  }
  if (isPaused) return { on: 'resume' };
  const [trial] = (queue.trials ?? [])
    .filter(({ isRunning, run }) => isRunning && includesEntry(entriesOf(run), entry))
    .map(({ run, executionId: id }) => ({
      step: run.step,
      batchSize: entriesOf(run).length,
      executionId: id,
    }))
    .sort((a, b) => a.batchSize - b.batchSize);
  if (trial) return { on: 'queue-step', ...trial, hasFailed: false };

  const { obstacle, newest = '' } = state;
  const isHeldUp =
    obstacle?.kind === 'failing-target' ? includesEntry(obstacle.tried, entry) : entry.queuedAt <= newest;
  if (obstacle && isHeldUp) return { on: 'queue-obstacle', target, obstacle, isShared: true, executionId };
  const isOwn = (each: { entry: QueueEntry }): boolean => includesEntry([each.entry], entry);
  const own = state.held?.find(isOwn)?.obstacle;
  return own
    ? { on: 'queue-obstacle', target, obstacle: own, isShared: false }
    : { on: 'queue-turn', target, behind: state.deferred?.find(isOwn)?.behind, reason };
}
