import type { StepEnd } from '#engine';
import type { TaskTransition } from '#tasks';
import { entriesOf, isJoining } from './queue.js';
import type { QueueEntry, QueueObstacle, QueueRun, QueueState } from './queue.js';
import type { MoveResult, VerifyResult } from './steps.js';

export type QueueVerdict = { entry: QueueEntry } & Pick<
  TaskTransition,
  'verb' | 'reason' | 'commit' | 'target' | 'branch'
>;

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 15 * 60_000;
/** A target may fail for a cause outside git, such as a service that is down, so it is tried again even if it stays. */
const RECHECK_MS = 30 * 60_000;
const NAMED_FILES = 20;

export function afterRun(run: QueueRun, end: StepEnd): { state: QueueState; verdicts: QueueVerdict[] } {
  const { step, state } = run;
  if (step.step === 'update') return afterUpdate(run, end);
  if ('error' in end) return { state: { ...state, ...backOffAfterError(state.errors, end) }, verdicts: [] };
  if (step.step === 'move')
    return afterMove({ step, state: { ...state, errors: 0 } }, end.output as MoveResult, end);
  const after = state.failed ? afterTargetAlone : afterVerify;
  return {
    state: after({ step, state: { ...state, errors: 0 } }, end.output as VerifyResult, end),
    verdicts: [],
  };
}

/** A step that could not be run is tried again, later each time. `errors` is how many failed in a row before it. */
export function backOffAfterError(
  errors: number,
  end: StepEnd & { error: string },
): { errors: number; obstacle: QueueObstacle } {
  const wait = Math.min(FIRST_RETRY_MS * 2 ** errors, LONGEST_RETRY_MS);
  return {
    errors: errors + 1,
    obstacle: { kind: 'error', reason: end.error, retryAt: timeAfter(end, wait) },
  };
}

export function uncommittedWork(
  { reason, base, candidate }: { reason: string; base: string; candidate: string },
  end: StepEnd,
): QueueObstacle {
  return { kind: 'uncommitted-work', reason, retryAt: timeAfter(end, RECHECK_MS), base, candidate };
}

function afterVerify(run: QueueRun, result: VerifyResult, end: StepEnd): QueueState {
  const { base, candidate, failure } = result;
  const { target } = run.step;
  const withEntries = <Item extends { subject: string }>(items: Item[]): (Item & { entry: QueueEntry })[] =>
    entriesOf(run).flatMap((entry) =>
      items.flatMap((item) => (item.subject === entry.subject ? { ...item, entry } : [])),
    );
  const conflicts = withEntries(result.conflicts).map(({ entry, files }) => ({
    entry,
    reason: `It has a merge conflict with ${target} in ${listed(files)}.`,
  }));
  const merged = withEntries(result.merged).map(({ entry, commitHash }) => ({ entry, commitHash }));
  const { obstacle, rejected } = run.state;
  const failing = obstacle?.kind === 'failing-target' && obstacle.base === base ? obstacle : undefined;
  const state = { ...run.state, rejected: [...rejected, ...conflicts], obstacle: failing };

  const entries = merged.map(({ entry }) => entry);
  const [entry, second] = entries;
  if (!entry) return state;
  if (!failure) return { ...state, verified: { base, candidate, merged } };
  if (entry.mayFail) return { ...state, verified: { base, candidate, merged, isFailing: true } };
  if (failing) return { ...state, obstacle: { ...failing, tried: [...failing.tried, ...entries] } };
  if (second) return { ...state, suspects: entries };
  const reason = `It fails verify once it is merged with ${target}: ${describeFailure(failure, end)}`;
  return { ...state, suspects: [], failed: { entry, base, reason } };
}

function afterTargetAlone(
  { step, state: before }: QueueRun,
  { base, failure }: VerifyResult,
  end: StepEnd,
): QueueState {
  const { failed, ...state } = before;
  if (!failed) return state;
  const { entry, reason } = failed;
  const isSameBase = base === failed.base;
  if (failure) {
    const obstacle = {
      kind: 'failing-target',
      reason: `${step.target} fails verify by itself: ${describeFailure(failure, end)}`,
      retryAt: timeAfter(end, RECHECK_MS),
      base,
    } as const;
    return { ...state, obstacle: { ...obstacle, tried: isSameBase ? [entry] : [] } };
  }
  // If the target has moved since the entry failed, the older target may have been at fault.
  return isSameBase
    ? { ...state, rejected: [...state.rejected, { entry, reason }] }
    : { ...state, suspects: [entry] };
}

function afterMove(
  { step: { target }, state: before }: QueueRun,
  move: MoveResult,
  end: StepEnd,
): ReturnType<typeof afterRun> {
  const { verified, ...state } = before;
  if (!verified || move.result === 'outdated') return { state, verdicts: [] };
  const { base, candidate, merged, isFailing = false } = verified;
  if (move.result === 'obstructed') {
    return {
      state: { ...before, obstacle: uncommittedWork({ ...move, base, candidate }, end) },
      verdicts: [],
    };
  }
  return {
    state: { ...state, obstacle: undefined },
    verdicts: merged.map(({ entry, commitHash: commit }) =>
      isJoining(entry)
        ? { entry, verb: 'join', commit, branch: { commit: candidate, isFailing } }
        : { entry, verb: 'land', commit, target },
    ),
  };
}

function afterUpdate({ step: { target }, state }: QueueRun, end: StepEnd): ReturnType<typeof afterRun> {
  return {
    state: { ...state, rejected: state.rejected.slice(1) },
    verdicts: state.rejected.slice(0, 1).map(({ entry, reason }) => ({
      entry,
      verb: 'reject',
      reason: withReworkAdvice(aboutBranch(entry, reason), target, end),
    })),
  };
}

export function aboutBranch({ branch, tasks = [] }: QueueEntry, reason: string): string {
  const others = tasks.slice(0, -1).map(({ subject }) => subject);
  if (!branch || others.length === 0) return reason;
  return `It lands together with ${listed(others, 'tasks')}, whose work is on ${branch.name} and in its worktree. As the last of them, it must mend the whole.\n${reason}`;
}

/** A task is sent back even if `branch` could not be merged into its worktree, so its author is told which happened. */
export function withReworkAdvice(reason: string, branch: string, update: StepEnd): string {
  return 'error' in update
    ? `${reason}\n${branch} could not be merged into the task's worktree (${update.error}). Merge it, mend the cause, and submit again.`
    : `${reason}\n${branch} has been merged into the task's worktree, with any conflicts left marked. Mend the cause, and submit again.`;
}

function describeFailure(
  { command, error, output }: NonNullable<VerifyResult['failure']>,
  end: StepEnd,
): string {
  const whole = `"hookline executions show ${end.executionId}" has the whole output.`;
  return [`"${command}": ${error}`, output.trim(), whole].filter(Boolean).join('\n');
}

export function listed(files: string[], what = 'files'): string {
  const more = files.length - NAMED_FILES;
  return `${files.slice(0, NAMED_FILES).join(', ')}${more > 0 ? ` and ${more} more ${what}` : ''}`;
}

function timeAfter({ time }: StepEnd, ms: number): string {
  return new Date(Date.parse(time) + ms).toISOString();
}
