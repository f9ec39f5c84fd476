import type { WaitReason } from '#contracts';
import type { WaitingFor } from '../../tasks/src/api/views.js';
import { subjectOf } from '../../tasks/src/board.js';
import type { Board, TaskEntry } from '../../tasks/src/board.js';
import { ON_RESUME, onJob, onPerson } from '../../tasks/src/waits.js';
import { entriesOf, includesEntry, queueEntryOf } from './queue.js';
import type { QueueEntry, QueueRun, QueueState } from './queue.js';

/** A target's queue as it is now. */
export interface QueueView {
  target: string;
  state: QueueState;
  /** The execution of the latest step. */
  executionId?: string;
  /** That step, until it has ended. */
  running?: QueueRun;
  /** Why that step is not running. */
  reason?: WaitReason;
}

/** What a `landing` task waits for. */
export function waitInQueue(
  board: Board,
  task: TaskEntry,
  { queue, isPaused }: { queue?: QueueView; isPaused: boolean },
): WaitingFor {
  const subject = subjectOf(task.task);
  const entry = queueEntryOf(board, task);
  if (!queue || !entry)
    return { kind: 'landing', text: 'it is about to join its merge queue', needsPerson: false };

  const { target, state, running, executionId, reason } = queue;
  const batch = running ? entriesOf(running) : [];
  if (running && includesEntry(batch, entry))
    return onJob({ kind: 'landing', text: describeStep(running, batch), executionId }, reason);
  if (isPaused) return ON_RESUME;

  const { obstacle, newest = '' } = state;
  const isHeldUp =
    obstacle?.kind === 'failing-target' ? includesEntry(obstacle.tried, entry) : entry.queuedAt <= newest;
  if (obstacle && isHeldUp) {
    const text = `it cannot land on ${target}: ${obstacle.reason}`;
    return { ...onPerson('landing', text, `task retry ${subject}`), until: obstacle.retryAt, executionId };
  }
  return onJob({ kind: 'landing', text: `it is in the merge queue of ${target}` }, reason);
}

function describeStep({ step, state }: QueueRun, { length }: QueueEntry[]): string {
  const { target } = step;
  if (step.step === 'move') return `it has passed verify, and ${target} is being moved to it`;
  if (step.step === 'update') return `it is being sent back, and ${target} is being merged into its worktree`;
  if (state.failed) return `it has failed verify, and ${target} is being verified without it`;
  return `it is being verified on ${target}${length > 1 ? `, in a batch of ${length}` : ''}`;
}
