import { FINISHED } from '#contracts';
import { aboutBranch, needsChecks } from '#landing';
import { onChainReadiness } from './chain-readiness.js';
import { amend, notingTargetFailure, publish, verify, wait } from './pull-request-moves.js';
import type { Published, PullRequestContext, PullRequestDecision } from './pull-request-moves.js';
import { endedState, inPhase, isMerged, isPublished } from './pull-request-state.js';
import type { MergedPhase, PullRequestState } from './pull-request-state.js';
import { describeFailedChecks, describeFaults, waitOnGithub } from './readiness.js';
import type { MergeReadiness, PullRequestReport } from './reads.js';

export function decideOnPullRequest(
  before: PullRequestState,
  context: PullRequestContext,
): PullRequestDecision {
  const readable = { ...before, unreadable: undefined };
  const decision = decideByPhase(readable, context);
  const { state, step } = decision;
  if (!step) return { ...decision, state: { ...state, attempt: undefined } };
  const failed = before.attempt?.obstacle && before.attempt.step === step.step ? before.attempt : undefined;
  if (failed && !context.isObstacleOver) return { state: { ...readable, hasTurn: undefined } };
  // The obstacle stays while its step is tried again, so that the task goes on saying what is wrong.
  const attempt = failed ?? { step: step.step, movedAt: context.movedAt, errors: 0 };
  return { ...decision, state: { ...state, attempt, wait: undefined } };
}

function decideByPhase(state: PullRequestState, context: PullRequestContext): PullRequestDecision {
  const { task, report, target } = context;
  const { phase, pull, pushed } = state;
  if (isMerged(phase)) return onMerged(state, phase, context);
  if (report?.mergeCommit !== undefined && report.baseBranch === target) {
    const ours = pushed && { ...pushed, head: report.head, own: undefined };
    // Work that was approved after the merge needs a pull request of its own.
    if (!context.chain && 'entry' in phase && phase.entry.commit !== pushed?.approved)
      return decideByPhase({ phase, pushed: ours }, { ...context, report: undefined });
    const merged = { name: 'merged', commit: report.mergeCommit, approved: pushed?.approved } as const;
    return onMerged(inPhase({ ...state, pushed: ours }, merged), merged, context);
  }
  if (!task || FINISHED.includes(task.status))
    return pull && report?.isOpen
      ? { state, step: { step: 'close', target, ...pull } }
      : { state: endedState(state) };
  if (phase.name === 'unapproved' || context.isHeld || context.hasHold) return wait(state, state.wait);

  const { entry } = phase;
  if (phase.name === 'rejecting')
    return {
      state,
      move: {
        verb: 'reject',
        reason: aboutBranch(entry, phase.reason),
        conflict: phase.conflict && { target, files: [] },
      },
    };
  if (phase.name === 'updating-worktree')
    return {
      state,
      step: {
        step: 'update',
        target,
        subject: entry.subject,
        commit: entry.commit,
        fetch: phase.branch ?? target,
        branch: entry.branch,
      },
    };
  if (report && !report.isOpen) {
    const ending =
      report.mergeCommit === undefined
        ? 'was closed without a merge'
        : `was merged into ${report.baseBranch}, not ${target}`;
    const text = `${ending}; a retry opens another, or cancel the task`;
    return wait(inPhase(state, { name: 'closed', entry }), { text, person: 'retry' });
  }
  if (phase.name === 'diverged') {
    const text = `lacks the newest tasks, since someone else's commits on ${entry.branch?.name} conflict with them or build on a cancelled task; take those commits off, and retry`;
    return wait(state, { text, person: 'retry' });
  }
  return isPublished(phase) && pull && pushed && report
    ? onOpen({ ...state, phase, pull, pushed }, report, context)
    : publish({ ...state, phase: { name: 'publishing', entry } }, entry, context);
}

function onMerged(
  state: PullRequestState,
  { name, commit, approved, findings }: MergedPhase,
  { task, landedCommit, target, isHeld }: PullRequestContext,
): PullRequestDecision {
  if (!task || landedCommit === commit || ['todo', ...FINISHED].includes(task.status))
    return { state: endedState(state) };
  if (name === 'merged') return { state, step: { step: 'pull', target, commit }, isLocked: true };
  return isHeld ? { state } : { state, move: { verb: 'land', commit, approved, findings }, isLocked: true };
}

function onOpen(
  state: Published,
  report: PullRequestReport,
  context: PullRequestContext,
): PullRequestDecision {
  const { entry, otherHead } = state.phase;
  const { target, isPaused } = context;
  const { queue, readiness, head, baseBranch } = report;
  if (queue?.isIn) {
    const text = `is in GitHub's merge queue for ${target}`;
    return { ...wait(amend(state, { name: 'enqueued' }), { text }), isLocked: true };
  }
  if (baseBranch !== target)
    return wait(state, { text: `is now for ${baseBranch}, not ${target}`, person: 'github' });
  if (readiness)
    return context.chain
      ? onChainReadiness(state, readiness, context, context.chain)
      : onReadiness(state, readiness, context);

  if (otherHead?.commit !== head)
    return isPaused ? wait(state) : publish(amend(state, { otherHead: { commit: head } }), entry, context);
  if (!otherHead.isForeign)
    return { ...wait(state, { text: 'does not show the latest push yet' }), awaits: 'github' };
  const text = `has commits that were not approved (${head.slice(0, 12)}); merge it yourself, or retry to send the task back with them`;
  return wait(state, { text, person: 'retry' });
}

function onReadiness(
  state: Published,
  readiness: MergeReadiness,
  context: PullRequestContext,
): PullRequestDecision {
  const { phase, pull, pushed, hasTurn, answered = [] } = state;
  const { target, now, report, isTurnFree, isPaused } = context;
  const { base, checks, changeRequests, remarks, mergeState } = readiness;
  const updateBranch = (from: Published): PullRequestDecision =>
    isPaused ? wait(state) : publish(amend(from, { updatedTo: base }), phase.entry, context, true);

  // Checks that failed on a broken target run again once the mended target is in the branch.
  if (phase.failedWithTarget && describeFailedChecks(checks).length > 0)
    return updateBranch(amend(state, { failedWithTarget: undefined }));
  const leftQueue = phase.name === 'enqueued' ? report?.queue : undefined;
  const faults = [
    ...describeFaults(readiness, target),
    ...describeFailedChecks(leftQueue?.checks ?? []).map((failure) => `In GitHub's merge queue: ${failure}`),
  ];
  // The queue may be able to resolve a conflict that is the only fault.
  if (mergeState === 'dirty' && faults.length === 1 && phase.updatedTo !== base) return updateBranch(state);
  if (faults.length > 0) {
    const reviews = [...new Set([...answered, ...[...changeRequests, ...remarks].map(({ id }) => id)])];
    const reason = [`Its pull request ${pull.url} cannot be merged.`, ...faults].join('\n');
    const sentBack = { name: 'updating-worktree', entry: phase.entry, reason } as const;
    return decideByPhase(inPhase({ ...state, answered: reviews }, sentBack), context);
  }
  if (leftQueue) {
    const text = `was taken out of GitHub's merge queue${leftQueue.reason ? ` (${leftQueue.reason})` : ''}`;
    return wait(state, { text, person: 'retry' });
  }

  const waiting = waitOnGithub(readiness, {
    target,
    age: Date.parse(now) - Date.parse(pushed.time),
    strategy: context.landing.strategy,
    isApprovedByAgent: context.task?.approvedBy === 'agent',
  });
  if (waiting) {
    // A branch that was brought up to date keeps its turn while its checks run, or others would leave it behind again.
    return wait(notingTargetFailure(state, checks), waiting, waiting.person ? undefined : hasTurn);
  }
  if (mergeState === 'unknown' || (mergeState === 'behind' && phase.updatedTo === base)) {
    const text = 'waits for GitHub to work out whether it can be merged';
    return { ...wait(state, state.wait ?? { text }, hasTurn), awaits: 'github' };
  }
  if (!readiness.hasChecks && context.task && needsChecks(context.task, context.landing))
    return wait(state, { text: 'has no checks', person: 'approve' });
  if (isPaused) return wait(state);
  if (!isTurnFree) {
    const text = `is ready, and waits for its turn to be merged into ${target}`;
    return { ...wait(state, { text }), awaits: 'turn' };
  }
  const inTurn = { ...state, hasTurn: true } as const;
  return mergeState === 'behind' ? updateBranch(inTurn) : verifyOrMerge(inTurn, base, context);
}

function verifyOrMerge(state: Published, base: string, context: PullRequestContext): PullRequestDecision {
  const verifying = verify(state, base, context);
  if ('decision' in verifying) return verifying.decision;
  const { queue } = verifying;
  const { target, landing } = context;
  const commits = { head: state.pushed.head, base: queue.verified?.base };
  return {
    state: amend(state, { name: 'merging', queue }),
    step: {
      step: 'merge',
      ...state.phase.entry,
      target,
      ...state.pull,
      ...commits,
      strategy: landing.strategy,
    },
    isLocked: true,
  };
}
