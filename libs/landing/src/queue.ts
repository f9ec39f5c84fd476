import type { Landing } from '#contracts';
import { subjectOf } from '#tasks';
import type { Board, TaskEntry } from '#tasks';
import type { LandingEntry, LandingStep } from './steps.js';

/**
 * The merge queue of one target branch. It runs one step at a time: `nextRun` chooses it, and `afterRun` reads its
 * result. The tasks that wait are those whose status is `landing`, so the queue keeps no list of its own.
 */

/** One stay of a task in the queue. A task that is approved again, unblocked or retried is a new entry. */
export type QueueEntry = LandingEntry & { queuedAt: string };

/** No obstacle is a task's fault. */
export type QueueObstacle = { reason: string; retryAt: string } & (
  | { kind: 'failing-target'; base: string; tried: QueueEntry[] }
  | { kind: 'uncommitted-work'; base: string; candidate: string }
  | { kind: 'error' }
);

export type QueueState = {
  /** A digest of the settings under which the rest was learnt. */
  settings?: string;
  newest?: string;
  /** A merged commit that passed, and that the target is to be moved to. */
  verified?: { base: string; candidate: string; merged: { entry: QueueEntry; commitHash: string }[] };
  suspects: QueueEntry[];
  /** An entry that failed alone. It is rejected only if the target passes without it. */
  failed?: { entry: QueueEntry; base: string; reason: string };
  rejected: { entry: QueueEntry; reason: string }[];
  obstacle?: QueueObstacle;
  errors: number;
};

export const EMPTY_QUEUE: QueueState = { suspects: [], rejected: [], errors: 0 };

export type QueueRun = { step: LandingStep; state: QueueState };

export interface QueueContext {
  target: string;
  /** Oldest first. */
  waiting: QueueEntry[];
  landing: Landing;
  /** Changes with any setting that can change the result of verify. */
  settings: string;
  isPaused: boolean;
  /** The obstacle's time has come, or its cause is gone. */
  isObstacleOver: boolean;
}

export function queueEntryOf(board: Board, { task, movedAt, refusal }: TaskEntry): QueueEntry | undefined {
  const subject = subjectOf(task);
  const { status, title, commitHash: commit } = task;
  const isWaiting = status === 'landing' && refusal === undefined && !board.pending.has(subject);
  return isWaiting && commit !== undefined ? { subject, title, commit, queuedAt: movedAt } : undefined;
}

export function includesEntry(entries: QueueEntry[], { subject, commit, queuedAt }: QueueEntry): boolean {
  return entries.some(
    (each) => each.subject === subject && each.commit === commit && each.queuedAt === queuedAt,
  );
}

export function entriesOf({ step, state }: QueueRun): QueueEntry[] {
  if (step.step === 'move') return state.verified?.merged.map(({ entry }) => entry) ?? [];
  if (step.step === 'update') return state.rejected.slice(0, 1).map(({ entry }) => entry);
  if (state.failed) return [state.failed.entry];
  return step.step === 'verify' ? (step.entries as QueueEntry[]) : [];
}

export function nextRun(before: QueueState, context: QueueContext): QueueRun | undefined {
  const { target, waiting, landing, isPaused } = context;
  const state = withoutStaleFindings(before, context);
  const run = (step: LandingStep): QueueRun => ({
    step,
    state: { ...state, newest: waiting.at(-1)?.queuedAt },
  });
  const { verified, rejected, failed, obstacle } = state;
  const mayLand = !isPaused && (obstacle === undefined || obstacle.kind === 'failing-target');

  // The move comes first, so that a rejected task gets the newest target merged into its worktree.
  if (verified && mayLand)
    return run({
      step: 'move',
      target,
      base: verified.base,
      candidate: verified.candidate,
      push: landing.push,
    });
  if (rejected[0]) return run({ step: 'update', target, subject: rejected[0].entry.subject });
  if (!mayLand) return undefined;

  const entries = failed ? [] : nextBatch(state, context);
  if (!failed && entries.length === 0) return undefined;
  const { verify, strategy, push } = landing;
  return run({ step: 'verify', target, entries, verify, strategy, push });
}

function nextBatch(
  { obstacle, suspects, errors }: QueueState,
  { waiting, landing }: QueueContext,
): QueueEntry[] {
  // Any task may be the one that mends a failing target, so each is tried once.
  if (obstacle?.kind === 'failing-target')
    return waiting.filter((entry) => !includesEntry(obstacle.tried, entry)).slice(0, 1);
  // One entry may be what keeps the step from running, so they take turns.
  if (errors > 0) return waiting.slice(errors % waiting.length).slice(0, 1);
  if (suspects.length > 0) return suspects.slice(0, Math.ceil(suspects.length / 2));
  return waiting.slice(0, landing.batch);
}

export function withoutStaleFindings(
  state: QueueState,
  { waiting, settings, isObstacleOver }: Pick<QueueContext, 'waiting' | 'settings' | 'isObstacleOver'>,
): QueueState {
  const isWaiting = ({ entry }: { entry: QueueEntry }): boolean => includesEntry(waiting, entry);
  const rejected = state.rejected.filter(isWaiting);
  if (state.settings !== settings) return { ...EMPTY_QUEUE, settings, rejected };

  const { failed, obstacle, newest = '' } = state;
  const verified = state.verified?.merged.every(isWaiting) ? state.verified : undefined;
  const hasNewEntry = waiting.some(({ queuedAt }) => queuedAt > newest);
  const mayBeGone = obstacle?.kind !== 'failing-target' && (hasNewEntry || verified !== state.verified);
  return {
    ...state,
    verified,
    rejected,
    suspects: state.suspects.filter((entry) => isWaiting({ entry })),
    failed: failed && isWaiting(failed) ? failed : undefined,
    obstacle: isObstacleOver || mayBeGone ? undefined : obstacle,
  };
}
