import type { WaitReason } from '#contracts';
import type { Board, TaskEntry } from '#tasks';
import { entriesOf, includesEntry, queueEntryOf } from './queue.js';
import type { QueueRun, QueueState } from './queue.js';
import type { LandingStep } from './steps.js';

export interface QueueView {
  target: string;
  state: QueueState;
  executionId?: string;
  running?: QueueRun;
  reason?: WaitReason;
}

export type QueueWait =
  | { on: 'queue-entry' | 'resume' }
  | { on: 'queue-turn'; target: string; reason?: WaitReason }
  | { on: 'queue-obstacle'; target: string; obstacle: string; retryAt?: string; executionId?: string }
  | {
      on: 'queue-step';
      step: LandingStep;
      batchSize: number;
      hasFailed: boolean;
      executionId?: string;
      reason?: WaitReason;
    };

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
    const hasFailed = running.state.failed !== undefined;
    return { on: 'queue-step', step: running.step, batchSize: batch.length, hasFailed, executionId, reason };
  }
  if (isPaused) return { on: 'resume' };

  const { obstacle, newest = '' } = state;
  const isHeldUp =
    obstacle?.kind === 'failing-target' ? includesEntry(obstacle.tried, entry) : entry.queuedAt <= newest;
  return obstacle && isHeldUp
    ? { on: 'queue-obstacle', target, obstacle: obstacle.reason, retryAt: obstacle.retryAt, executionId }
    : { on: 'queue-turn', target, reason };
}
