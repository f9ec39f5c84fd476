import { asideIn, EMPTY_QUEUE, entriesOf, includesEntry, inTurn, isJoining, verifyStep } from './queue.js';
import type { QueueContext, QueueEntry, QueueRun, QueueState } from './queue.js';

/**
 * With several git workers the next batches are verified at the same time, each on top of those before it. Such a trial
 * decides nothing. The queue still merges each batch in its turn, and skips the commands only if it gets the very tree
 * that passed.
 */
export interface Trial {
  run: QueueRun;
  executionId: string;
  isRunning: boolean;
  /** The tree, if it has passed. */
  tree?: string;
}

export interface TrialContext extends QueueContext {
  /** The latest of each lane. */
  trials: Trial[];
  workers: number;
  hasLanded: (subject: string) => boolean;
}

/** `run` is what the queue would do alone. It is put off while the trial of its batch runs. */
export function withTrials(
  run: QueueRun,
  context: TrialContext,
): { run?: QueueRun; starts: { lane: number; run: QueueRun }[] } {
  const { trials, waiting, workers, landing, settings, turns } = context;
  if (workers < 2 || !isCalm(run.state) || entriesOf(run).length === 0 || waiting.some(isJoining))
    return { run, starts: [] };
  const aside = asideIn(run.state);
  const order = inTurn(
    waiting.filter((entry) => !includesEntry(aside, entry)),
    turns,
  );
  const useful = trials
    .map((trial) => ({ ...trial, size: sizeOf(trial, order, context) }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => a.size - b.size);

  const starts: { lane: number; run: QueueRun }[] = [];
  const isFree = (lane: number): boolean =>
    !trials[lane]?.isRunning && !useful.some(({ executionId }) => executionId === trials[lane]?.executionId);
  const idle = workers - trials.filter(({ isRunning }) => isRunning).length;
  const hasFailed = useful.some(({ isRunning, tree }) => !isRunning && tree === undefined);
  let size = Math.max(useful.at(-1)?.size ?? 0, run.step.step === 'move' ? entriesOf(run).length : 0);
  for (let lane = 0; !hasFailed && starts.length < idle && size < order.length; lane++) {
    if (!isFree(lane)) continue;
    size += landing.batch;
    const step = { ...verifyStep(order.slice(0, size), context), push: false, lane };
    starts.push({ lane, run: { step, state: { ...EMPTY_QUEUE, settings } } });
  }

  const [first] = useful;
  if (run.step.step !== 'verify') return { run, starts };
  if (first ? first.isRunning : starts.length > 0) return { starts };
  if (!first) return { run, starts };
  const { tree, executionId } = first;
  const passed = tree === undefined ? undefined : { tree, executionId };
  return { run: { ...run, step: { ...run.step, entries: order.slice(0, first.size), passed } }, starts };
}

/** While the queue looks for what is at fault, the next batches would build on a guess. */
function isCalm({ obstacle, failed, suspects, rejected, errors }: QueueState): boolean {
  return !obstacle && !failed && suspects.length + rejected.length + errors === 0;
}

/** How many entries at the head of the queue a trial stands for. None if it assumed something that has not come true. */
function sizeOf({ run }: Trial, order: QueueEntry[], { settings, hasLanded }: TrialContext): number {
  const left = entriesOf(run).filter(({ subject }) => !hasLanded(subject));
  const isHead = left.every((entry, index) => includesEntry(order.slice(index, index + 1), entry));
  return isHead && run.state.settings === settings ? left.length : 0;
}
