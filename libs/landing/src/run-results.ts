import { blame, isLasting } from '#contracts';
import type { Finding } from '#contracts/findings';
import type { StepEnd } from '#engine';
import type { TaskTransition } from '#tasks';
import { entriesOf, includesEntry, isJoining } from './queue.js';
import type { QueueEntry, QueueObstacle, QueueRun, QueueState } from './queue.js';
import type { MoveResult, VerifyResult } from './steps.js';

export type QueueVerdict = { entry: QueueEntry } & Pick<
  TaskTransition,
  'verb' | 'reason' | 'commit' | 'target' | 'branch' | 'findings' | 'conflict'
>;

type Failure = NonNullable<VerifyResult['failure']>;

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 15 * 60_000;
/** A target may fail for a cause outside git, such as a service that is down, so it is tried again even if it stays. */
const RECHECK_MS = 30 * 60_000;
/** With a slow suite, a second failure after this long is enough to tell a person. */
const LASTING_MS = 60_000;
/** Enough for each level of halving the largest batch, and the target. */
const KEPT_FAILURES = 10;
const NAMED_FILES = 20;

export function afterRun(run: QueueRun, end: StepEnd): { state: QueueState; verdicts: QueueVerdict[] } {
  const { step } = run;
  if (step.step === 'update') return afterUpdate(run, end);
  if ('error' in end)
    return { state: { ...run.state, ...backOffAfterError(run.state.errors, end) }, verdicts: [] };
  if (step.step !== 'verify')
    return afterMove({ step, state: { ...run.state, errors: 0 } }, end.output as MoveResult, end);

  const result = end.output as VerifyResult;
  const { failure } = result;
  if (
    failure?.isOfSetup &&
    blame({ step: 'install', message: `${failure.error} ${failure.output}` }).on !== 'task'
  ) {
    const error = `worktree.setup cannot reach the network: ${describeFailure(failure, end)}`;
    return afterRun(run, { executionId: end.executionId, time: end.time, error });
  }
  const commands = step.verify.map(({ command }) => command);
  const state = { ...noteFlakes(run.state, result, commands, end), errors: 0 };
  const after = step.entries.length === 0 ? afterTargetAlone : afterVerify;
  return { state: after({ step, state }, result, end), verdicts: [] };
}

/** A step that could not be run is tried again, later each time. `errors` is how many failed in a row before it. */
export function backOffAfterError(
  errors: number,
  end: StepEnd & { error: string },
): { errors: number; obstacle: QueueObstacle } {
  const wait = Math.min(FIRST_RETRY_MS * 2 ** errors, LONGEST_RETRY_MS);
  const mayPass = !isLasting(errors + 1, blame({ step: 'install', message: end.error }));
  return {
    errors: errors + 1,
    obstacle: { kind: 'error', reason: end.error, retryAt: timeAfter(end, wait), mayPass },
  };
}

export function uncommittedWork(
  { reason, base, candidate }: { reason: string; base: string; candidate: string },
  end: StepEnd,
): QueueObstacle {
  return { kind: 'uncommitted-work', reason, retryAt: timeAfter(end, RECHECK_MS), base, candidate };
}

export function flakesOf({ flaky = [] }: QueueState): Finding[] | undefined {
  return flaky.length > 0 ? flaky.map((detail) => ({ kind: 'flaky-command', detail })) : undefined;
}

function noteFlakes(
  state: QueueState,
  { tree, failure }: VerifyResult,
  commands: string[],
  end: StepEnd,
): QueueState {
  const { failures = [], flaky = [] } = state;
  if (tree === undefined) return state;
  if (failure) {
    const { command } = failure;
    const isNew =
      commands.includes(command) && !failure.isNotFound && !failures.some((each) => each.tree === tree);
    return isNew ? { ...state, failures: [...failures, { tree, command }].slice(-KEPT_FAILURES) } : state;
  }
  const found = failures.flatMap((each) => (each.tree === tree ? each.command : []));
  return {
    ...state,
    passedAt: end.time,
    failures: failures.filter((each) => each.tree !== tree),
    flaky: [...new Set([...flaky, ...found])],
  };
}

function afterVerify(run: QueueRun, result: VerifyResult, end: StepEnd): QueueState {
  const { base, candidate, failure } = result;
  const { target } = run.step;
  const withEntries = <Item extends { subject: string }>(items: Item[]): (Item & { entry: QueueEntry })[] =>
    entriesOf(run).flatMap((entry) =>
      items.flatMap((item) => (item.subject === entry.subject ? { ...item, entry } : [])),
    );
  const conflicts = withEntries(result.conflicts).map(({ entry, files, met = [] }) => ({
    entry,
    reason: `It has a merge conflict with ${target} in ${listed(files)}${met.length > 0 ? `, which ${listed(met, 'tasks')} changed too` : ''}.`,
    conflict: files,
  }));
  const merged = withEntries(result.merged).map(({ subject: _, ...each }) => each);
  const { obstacle, failed, rejected, deferred = [] } = run.state;
  const failing = obstacle?.kind === 'failing-target' && obstacle.base === base ? obstacle : undefined;
  const state = {
    ...run.state,
    failed: undefined,
    rejected: [...rejected, ...conflicts],
    deferred: [
      ...deferred,
      ...withEntries(result.deferred ?? []).map(({ entry, behind }) => ({ entry, behind })),
    ],
    obstacle: failing,
  };

  const entries = merged.map(({ entry }) => entry);
  const [entry, second] = entries;
  if (!entry) return state;
  if (!failure) return { ...state, verified: { base, candidate, merged } };
  if (entry.mayFail) return { ...state, verified: { base, candidate, merged, isFailing: true } };
  if (failing) return { ...state, obstacle: { ...failing, tried: [...failing.tried, ...entries] } };
  if (second) return { ...state, suspects: entries };
  // If the target has moved since it passed alone, the newer target may be at fault.
  if (failed?.base !== base)
    return { ...state, suspects: [], failed: { entry, base, isOfSetup: failure.isOfSetup } };
  const reason = `It fails verify once it is merged with ${target}: ${describeFailure(failure, end)}`;
  return { ...state, rejected: [...state.rejected, { entry, reason }] };
}

function afterTargetAlone(
  { step, state: before }: QueueRun,
  { base, failure }: VerifyResult,
  end: StepEnd,
): QueueState {
  const { failed, obstacle, ...state } = before;
  if (!failure) {
    // The entry's second run must meet the target that has passed, whichever its first run met.
    return { ...state, passedAt: end.time, failed: failed && { ...failed, base, hasTargetPassed: true } };
  }
  const earlier = obstacle?.kind === 'failing-target' && obstacle.base === base ? obstacle : undefined;
  const [inARow, since] = [(earlier?.inARow ?? 0) + 1, earlier?.since ?? end.time];
  const isSure =
    failure.isNotFound ??
    (isLasting(inARow, { on: 'target' }) || Date.parse(end.time) - Date.parse(since) >= LASTING_MS);
  return {
    ...state,
    obstacle: {
      kind: 'failing-target',
      reason: `${step.target} fails verify by itself: ${describeFailure(failure, end)}`,
      retryAt: timeAfter(end, Math.min(FIRST_RETRY_MS * 2 ** (inARow - 1), RECHECK_MS)),
      tried: earlier?.tried ?? (failed?.base === base ? [failed.entry] : []),
      ...{ base, since, inARow, mayPass: !isSure },
    },
  };
}

function afterMove(
  { step: { target }, state: before }: QueueRun,
  move: MoveResult,
  end: StepEnd,
): ReturnType<typeof afterRun> {
  const { verified, ...state } = before;
  if (!verified || move.result === 'outdated') return { state, verdicts: [] };
  const { base, candidate, merged, isFailing = false } = verified;
  if (move.result === 'refused') return { state: afterRefusal(before, move.reason, end), verdicts: [] };
  if (move.result === 'obstructed') {
    const held = merged.flatMap(({ entry, commitHash: commit }) => {
      const reason = move.ofCommits?.[commit];
      return reason
        ? { entry, obstacle: uncommittedWork({ reason, base: `${commit}^`, candidate: commit }, end) }
        : [];
    });
    const change =
      held.length > 0
        ? { held: [...(state.held ?? []), ...held] }
        : { obstacle: uncommittedWork({ ...move, base, candidate }, end) };
    return { state: { ...before, ...change }, verdicts: [] };
  }

  const refused = state.refused?.map((each) => ({ ...each, haveOthersLanded: true as const }));
  return {
    state: { ...state, refused, flaky: undefined, obstacle: undefined },
    verdicts: merged.map(({ entry, commitHash: commit, findings: own = [] }, index) => {
      const all = index === 0 ? [...own, ...(flakesOf(state) ?? [])] : own;
      const findings = all.length > 0 ? all : undefined;
      return isJoining(entry)
        ? { entry, verb: 'join', commit, findings, branch: { commit: candidate, isFailing } }
        : { entry, verb: 'land', commit, findings, target };
    }),
  };
}

/** A remote may refuse every push, so an entry is rejected only if others got through between two of its refusals. */
function afterRefusal(state: QueueState, why: string, end: StepEnd): QueueState {
  const entries = state.verified?.merged.map(({ entry }) => entry) ?? [];
  const [entry, second] = entries;
  const isAmong = (each: { entry: QueueEntry }): boolean => includesEntry(entries, each.entry);
  const [earlier, others] = [
    state.refused?.find(isAmong),
    state.refused?.filter((each) => !isAmong(each)) ?? [],
  ];
  if (!entry || second) {
    const refused = [...others, ...entries.map((each) => ({ entry: each, inARow: 0 }))];
    return { ...state, refused, verified: undefined, suspects: entries };
  }
  if (earlier?.haveOthersLanded) {
    const reason = `The remote refuses its commit, and has taken others: ${why}`;
    return { ...state, verified: undefined, rejected: [...state.rejected, { entry, reason }] };
  }
  const { errors: inARow, obstacle } = backOffAfterError(earlier?.inARow ?? 0, { ...end, error: why });
  return {
    ...state,
    refused: [...others, { entry, inARow }],
    held: [...(state.held ?? []), { entry, obstacle }],
  };
}

function afterUpdate({ step: { target }, state }: QueueRun, end: StepEnd): ReturnType<typeof afterRun> {
  return {
    state: { ...state, rejected: state.rejected.slice(1) },
    verdicts: state.rejected.slice(0, 1).map(({ entry, reason, conflict }) => ({
      entry,
      verb: 'reject',
      reason: withReworkAdvice(aboutBranch(entry, reason), target, end),
      // Without the target in its worktree a task could conflict for ever, so that counts. No task waits for a person's review.
      conflict:
        conflict && !('error' in end) ? { target, files: entry.isByPerson ? [] : conflict } : undefined,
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

function describeFailure({ command, error, output }: Failure, end: StepEnd): string {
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
