import type { BranchOfChain, Landing } from '#contracts';
import type { Finding } from '#contracts/findings';
import { branchUpTo, isOnChainBranch, nameOfChainBranch, subjectOf, taskToLandBranch } from '#tasks';
import type { Board, TaskEntry } from '#tasks';
import type { Task } from '#tasks/api';
import { summaryForCommit } from './commit-message.js';
import type { LandingEntry, LandingStep, Turn, VerifyStep } from './steps.js';

/**
 * The merge queue of one target branch. It runs one step at a time: `nextRun` chooses it, and `afterRun` reads its
 * result. The tasks that wait are those whose status is `landing`, so the queue keeps no list of its own. A chain's
 * branch has a queue too, through which its tasks join it.
 */

/** One stay of a task in the queue. A task that is approved again, unblocked or retried is a new entry. */
export type QueueEntry = LandingEntry & { queuedAt: string; isByPerson?: boolean };

/** No obstacle is a task's fault. One that `mayPass` by itself needs no person yet. */
export type QueueObstacle = { reason: string; retryAt: string; mayPass?: boolean } & (
  | { kind: 'failing-target'; base: string; tried: QueueEntry[]; since?: string; inARow?: number }
  | { kind: 'uncommitted-work'; base: string; candidate: string }
  | { kind: 'error' }
);

export type QueueState = {
  /** A digest of the settings under which the rest was learnt. */
  settings?: string;
  newest?: string;
  /** When a verify last passed. */
  passedAt?: string;
  /** A merged commit that passed, and that the target is to be moved to. */
  verified?: {
    base: string;
    candidate: string;
    merged: { entry: QueueEntry; commitHash: string; findings?: Finding[] }[];
    isFailing?: boolean;
  };
  suspects: QueueEntry[];
  /** An entry that failed alone. It is rejected only if the target passes without it, and it then fails again. */
  failed?: { entry: QueueEntry; base: string; isOfSetup?: true; hasTargetPassed?: true };
  /** The latest trees that failed. If one of them passes, its command is flaky. */
  failures?: { tree: string; command: string }[];
  /** The flaky commands that no landed task names yet. */
  flaky?: string[];
  /** `conflict` has the files, if that is all that is wrong. */
  rejected: { entry: QueueEntry; reason: string; conflict?: string[] }[];
  /** The entries that were in a push which the remote refused. */
  refused?: { entry: QueueEntry; inARow: number; haveOthersLanded?: true }[];
  /** The entries that others go past, each with its own obstacle. */
  held?: { entry: QueueEntry; obstacle: QueueObstacle }[];
  deferred?: { entry: QueueEntry; behind: string }[];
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
  /** The held tasks of which that is true. */
  released?: string[];
  /** Oldest first. */
  turns?: Turn[];
  /** Set while agents work. If no verify has passed since this time, the target is verified alone. */
  checkSince?: string;
}

/** The branch whose queue an approved task is in. */
export function queueOf(
  { chainBranch, isJoined }: Pick<Task, 'chainBranch' | 'isJoined'>,
  target: string,
): string {
  return isJoined ? target : (chainBranch ?? target);
}

export function queueEntryOf(
  board: Board,
  entry: TaskEntry,
  target = entry.task.target ?? '',
): QueueEntry | undefined {
  const { task } = entry;
  const isWaiting = (each: TaskEntry): boolean =>
    each.task.status === 'landing' && each.refusal === undefined && !board.pending.has(subjectOf(each.task));
  if (!isWaiting(entry) || task.commitHash === undefined) return undefined;
  const own = entryOfTask(entry, task.commitHash);
  if (task.chainBranch === undefined) return own;
  if (!task.isJoined)
    return {
      ...own,
      branch: branchOf(board, target),
      mayFail: task.testsFirst || board.joins.at(-1)?.isFailing,
    };
  const whole = branchUpTo(board, task.id);
  if (!whole?.tasks.every((each) => isWaiting(each) && isOnChainBranch(each.task))) return undefined;
  return entryOfBranch(board, entry, target);
}

/** A chain's branch as a task left it, whatever has become of its tasks since. */
export function entryOfBranch(board: Board, entry: TaskEntry, target: string): QueueEntry | undefined {
  const [whole, branch] = [branchUpTo(board, entry.task.id), branchOf(board, target)];
  if (!whole) return undefined;
  const tasks = whole.tasks.map(({ task }) => ({ subject: subjectOf(task), title: task.title }));
  const title = titleOfBranch(board, entry.task.title, tasks.length);
  return { ...entryOfTask(entry, whole.commit), title, branch, tasks };
}

function entryOfTask({ task, movedAt: queuedAt }: TaskEntry, commit: string): QueueEntry {
  return {
    ...{ subject: subjectOf(task), title: task.title, commit, queuedAt },
    ...{ message: task.commitMessage, summary: summaryForCommit(task.summary) },
    isByPerson: task.approvedBy === 'person',
  };
}

function branchOf({ chain, joins, dropped }: Board, target: string): BranchOfChain | undefined {
  return (
    chain && {
      name: nameOfChainBranch(chain.id),
      target,
      commit: joins.at(-1)?.commit,
      dropped: [...dropped],
    }
  );
}

/** A chain that was given no title has its id for one, which says less than its last task's title. */
function titleOfBranch({ chain }: Board, last: string, count: number): string {
  if (!chain || count === 1) return last;
  return chain.title === chain.id ? `${last}, and ${count - 1} more of ${chain.id}` : chain.title;
}

/** Of the tasks on a chain's branch, at most one is in the target's queue, on behalf of all. */
export function isDue(board: Board, entry: TaskEntry, { per }: Landing): boolean {
  return !entry.task.isJoined || taskToLandBranch(board, per) === entry;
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

export function isJoining({ branch, tasks }: LandingEntry): boolean {
  return branch !== undefined && tasks === undefined;
}

export function nextRun(before: QueueState, context: QueueContext): QueueRun | undefined {
  if (!context.waiting.some(isJoining)) return nextRunOnBranch(before, context);
  // A chain's branch that fails by itself holds up no task, since a later one may mend it. The target's queue has the last word.
  const isFailing = before.obstacle?.kind === 'failing-target';
  return nextRunOnBranch(isFailing ? { ...before, obstacle: undefined } : before, {
    ...context,
    waiting: context.waiting.map((entry) => ({ ...entry, mayFail: entry.mayFail || isFailing })),
    // Each task needs a verdict of its own, and later tasks build on its commits.
    landing: { ...context.landing, batch: 1, strategy: 'merge', push: false },
  });
}

function nextRunOnBranch(before: QueueState, context: QueueContext): QueueRun | undefined {
  const { target, waiting, landing, isPaused, isObstacleOver, checkSince } = context;
  const state = withoutStaleFindings(before, context);
  const newest = waiting.at(-1)?.queuedAt;
  const run = (step: LandingStep): QueueRun => ({ step, state: { ...state, newest } });
  const { verified, rejected, failed, obstacle, passedAt = '' } = state;
  const mayLand = !isPaused && (obstacle === undefined || obstacle.kind === 'failing-target');
  const aside = asideIn(state);

  // The move comes first, so that a rejected task gets the newest target merged into its worktree.
  if (verified && mayLand && !verified.merged.some(({ entry }) => includesEntry(aside, entry))) {
    const { base, candidate, merged } = verified;
    const commits = merged.map(({ commitHash }) => commitHash);
    return run({ step: 'move', target, base, candidate, commits, push: landing.push });
  }
  const sentBack = rejected[0]?.entry;
  if (sentBack) {
    const { subject, commit, branch } = sentBack;
    return run({ step: 'update', target, subject, commit, branch });
  }
  if (!mayLand) return undefined;

  const verifyRun = (entries: QueueEntry[], isFresh?: boolean): QueueRun => ({
    step: { ...verifyStep(entries, context), isFresh },
    state: { ...state, newest, verified: undefined },
  });
  if (failed)
    return failed.hasTargetPassed ? verifyRun([failed.entry], true) : verifyRun([], failed.isOfSetup);
  if (obstacle?.kind === 'failing-target' && isObstacleOver) return verifyRun([], obstacle.inARow === 1);
  const free = waiting.filter((entry) => !includesEntry(aside, entry));
  const entries = nextBatch(state, { ...context, waiting: free });
  if (entries.length > 0) return verifyRun(entries);
  const isUnproven = checkSince !== undefined && passedAt < checkSince && !obstacle && !verified;
  return isUnproven ? verifyRun([]) : undefined;
}

function nextBatch(
  { obstacle, suspects: all, errors }: QueueState,
  { waiting, landing, turns }: QueueContext,
): QueueEntry[] {
  // Any task may be the one that mends a failing target, so each is tried once.
  if (obstacle?.kind === 'failing-target')
    return waiting.filter((entry) => !includesEntry(obstacle.tried, entry)).slice(0, 1);
  // One entry may be what keeps the step from running, so they take turns.
  if (errors > 0) return waiting.slice(errors % waiting.length).slice(0, 1);
  const suspects = all.filter((entry) => includesEntry(waiting, entry));
  if (suspects.length > 0) return suspects.slice(0, Math.ceil(suspects.length / 2));
  return inTurn(waiting, turns).slice(0, landing.batch);
}

export function verifyStep(entries: QueueEntry[], { target, landing, turns }: QueueContext): VerifyStep {
  const { verify, strategy, push, resolve } = landing;
  return { step: 'verify', target, entries, verify, strategy, push, resolve, turns };
}

/** The entries that others go past. */
export function asideIn({ held = [], deferred = [] }: QueueState): QueueEntry[] {
  return [...held, ...deferred].map(({ entry }) => entry);
}

export function inTurn(entries: QueueEntry[], turns: Turn[] = []): QueueEntry[] {
  const hasTurn = ({ subject }: QueueEntry): number => Number(turns.some((turn) => turn.subject === subject));
  return entries.toSorted((a, b) => hasTurn(b) - hasTurn(a));
}

/** A failing target stays an obstacle until it has passed. */
export function withoutStaleFindings(
  state: QueueState,
  context: Pick<QueueContext, 'waiting' | 'settings' | 'isObstacleOver' | 'released' | 'turns'>,
): QueueState {
  const { waiting, settings, isObstacleOver, released = [], turns = [] } = context;
  const isWaiting = ({ entry }: { entry: QueueEntry }): boolean => includesEntry(waiting, entry);
  const rejected = state.rejected.filter(isWaiting);
  if (state.settings !== settings) return { ...EMPTY_QUEUE, settings, rejected };

  const { failed, obstacle, newest = '' } = state;
  const verified = state.verified?.merged.every(isWaiting) ? state.verified : undefined;
  const hasNewEntry = waiting.some(({ queuedAt }) => queuedAt > newest);
  const mayBeGone = isObstacleOver || hasNewEntry || verified !== state.verified;
  return {
    ...state,
    verified,
    rejected,
    suspects: state.suspects.filter((entry) => isWaiting({ entry })),
    failed: failed && isWaiting(failed) ? failed : undefined,
    refused: state.refused?.filter(isWaiting),
    held: state.held?.filter((each) => isWaiting(each) && !released.includes(each.entry.subject)),
    deferred: state.deferred?.filter(
      (each) =>
        isWaiting(each) && turns.some(({ subject, files }) => subject === each.behind && files.length > 0),
    ),
    obstacle: mayBeGone && obstacle?.kind !== 'failing-target' ? undefined : obstacle,
  };
}
