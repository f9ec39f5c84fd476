import { FINISHED } from '#contracts';
import type { Landing } from '#contracts';
import type { MergeReadiness, PullRequestReport } from './reads.js';
import type { LandingStep } from '../../landing/src/steps.js';
import { needsChecks } from '../../landing/src/holds.js';
import { nextRun } from '../../landing/src/queue.js';
import type { Task } from '../../tasks/src/api/views.js';
import type { TaskTransition } from '../../tasks/src/board.js';
import { issueUrlOf } from './issues.js';
import { sentBack, withApproval } from './pull-request-state.js';
import type { Approval, PullRequestState, PullRequestWait } from './pull-request-state.js';
import { failuresOf, faultsOf, waitOnGithub } from './readiness.js';

export interface PullRequestContext {
  task: Task;
  movedAt: string;
  /** The task's guards must decide something first, or they have refused. */
  isHeld: boolean;
  /** It is approved, and must wait outside the queue. A person may still merge it. */
  hasHold?: boolean;
  /** The commit of the task's latest `task:landed`. */
  landedCommit?: string;
  target: string;
  landing: Landing;
  /** Changes with any setting that can change the result of verify. */
  settings: string;
  /** The answer to `pullRequestQuery`. */
  report?: PullRequestReport;
  isPaused: boolean;
  /** No other pull request of the target has the turn. */
  isTurnFree: boolean;
  isObstacleOver: boolean;
  now: string;
}

export interface PullRequestDecision {
  state: PullRequestState;
  step?: LandingStep;
  move?: Pick<TaskTransition, 'verb' | 'reason' | 'commit' | 'approved'>;
  /** GitHub may merge it at any moment, or has, so nothing may take the task out of the queue. */
  isLocked?: true;
  /** `github`: GitHub is working something out, so it is worth asking again soon. */
  awaits?: 'github' | 'turn';
}

/** A state whose approved commit is on its pull request. */
type Published = PullRequestState & Required<Pick<PullRequestState, 'pull' | 'pushed' | 'approval'>>;

export function decideOnPullRequest(
  before: PullRequestState,
  context: PullRequestContext,
): PullRequestDecision {
  const decision = nextMove({ ...before, unreadable: undefined }, context);
  const { state, step } = decision;
  if (!step) return { ...decision, state: { ...state, obstacle: undefined } };
  const isRetry = before.obstacle !== undefined && before.latest?.step === step.step;
  if (isRetry && !context.isObstacleOver)
    return { state: withApproval({ ...before, unreadable: undefined }, { hasTurn: undefined }) };
  // The obstacle stays while its step is tried again, so that the task goes on saying what is wrong.
  const kept = isRetry ? state : { ...state, obstacle: undefined, errors: undefined };
  const latest = { step: step.step, movedAt: context.movedAt };
  return { ...decision, state: withApproval({ ...kept, latest }, { wait: undefined }) };
}

function nextMove(state: PullRequestState, context: PullRequestContext): PullRequestDecision {
  const { task, report, target, isHeld } = context;
  const { pull, pushed, approval } = state;
  const isOver = FINISHED.includes(task.status);
  if (state.merged) return onMerged({ ...state, approval: undefined }, state.merged, context);
  if (report?.mergeCommit !== undefined && report.baseBranch === target) {
    const ours = pushed && { ...pushed, head: report.head };
    // Work that was approved after the merge needs a pull request of its own.
    if (approval && approval.entry.commit !== pushed?.approved)
      return nextMove({ pushed: ours, approval }, { ...context, report: undefined });
    return nextMove(
      { ...state, pushed: ours, merged: { commit: report.mergeCommit, approved: pushed?.approved } },
      context,
    );
  }
  if (isOver)
    return pull && report?.isOpen
      ? { state, step: { step: 'close', target, ...pull } }
      : { state: { pushed } };
  if (!approval || isHeld || context.hasHold) return { state: withApproval(state, { hasTurn: undefined }) };

  if (approval.rejection !== undefined)
    return { state, move: { verb: 'reject', reason: approval.rejection } };
  if (approval.queue.rejected.length > 0) {
    const { entry, foreignBranch: fetch = target } = approval;
    return {
      state: withApproval(state, { hasTurn: undefined }),
      step: { step: 'update', target, subject: entry.subject, fetch },
    };
  }
  if (report && !report.isOpen) {
    const ending =
      report.mergeCommit === undefined
        ? 'was closed without a merge'
        : `was merged into ${report.baseBranch}, not ${target}`;
    return wait(withApproval(state, { wasClosed: true }), {
      text: `${ending}; a retry opens another, or cancel the task`,
      person: 'retry',
    });
  }
  if (!approval.isPublished || !pull || !pushed || !report) return publish(state, approval, context);
  return onOpen({ ...state, pull, pushed, approval: { ...approval, wasClosed: undefined } }, report, context);
}

function onMerged(
  state: PullRequestState,
  { commit, approved, isPulled }: NonNullable<PullRequestState['merged']>,
  { task, landedCommit, target, isHeld }: PullRequestContext,
): PullRequestDecision {
  if (landedCommit === commit || ['todo', ...FINISHED].includes(task.status))
    return { state: { pushed: state.pushed } };
  if (!isPulled) return { state, step: { step: 'pull', target, commit }, isLocked: true };
  return isHeld ? { state } : { state, move: { verb: 'land', commit, approved }, isLocked: true };
}

function onOpen(
  state: Published,
  report: PullRequestReport,
  context: PullRequestContext,
): PullRequestDecision {
  const { approval } = state;
  const { target } = context;
  const { queue, readiness, head, baseBranch } = report;
  if (queue?.isIn) {
    const text = `is in GitHub's merge queue for ${target}`;
    return { ...wait(withApproval(state, { merging: 'enqueued' }), { text }), isLocked: true };
  }
  if (baseBranch !== target)
    return wait(state, { text: `is now for ${baseBranch}, not ${target}`, person: 'github' });
  if (readiness) return onReadiness(state, readiness, context);

  if (approval.otherHead?.commit !== head)
    return publish(state, { ...approval, otherHead: { commit: head } }, context);
  if (!approval.otherHead.isForeign)
    return { ...wait(state, { text: 'does not show the latest push yet' }), awaits: 'github' };
  const text = `has commits that were not approved (${head.slice(0, 12)}); merge it yourself, or retry to send the task back with them`;
  return wait(state, { text, person: 'retry' });
}

function onReadiness(
  state: Published,
  readiness: MergeReadiness,
  context: PullRequestContext,
): PullRequestDecision {
  const { pull, pushed, approval, answered = [] } = state;
  const { target, now, report, isTurnFree, isPaused } = context;
  const { base, checks, changeRequests, mergeState } = readiness;
  const update = (change: Partial<Approval>): PullRequestDecision =>
    publish(state, { ...approval, updatedTo: base, ...change }, context, true);

  // Checks that failed on a broken target run again once the mended target is in the branch.
  if (approval.failedWithTarget && failuresOf(checks).length > 0)
    return update({ failedWithTarget: undefined });
  const inQueue = approval.merging === 'enqueued' ? report?.queue : undefined;
  const faults = [
    ...faultsOf(readiness, target),
    ...failuresOf(inQueue?.checks ?? []).map((failure) => `In GitHub's merge queue: ${failure}`),
  ];
  if (faults.length > 0) {
    const reviews = [...new Set([...answered, ...changeRequests.map(({ id }) => id)])];
    const reason = [`Its pull request ${pull.url} cannot be merged.`, ...faults].join('\n');
    return nextMove(sentBack({ ...state, answered: reviews }, reason), context);
  }
  if (inQueue)
    return wait(state, {
      text: `was taken out of GitHub's merge queue${inQueue.reason ? ` (${inQueue.reason})` : ''}`,
      person: 'retry',
    });

  const waiting = waitOnGithub(readiness, target, Date.parse(now) - Date.parse(pushed.time));
  if (waiting) {
    const failedWithTarget = checks.some((check) => check.state === 'failed') || undefined;
    // One that was brought up to date keeps its turn while its checks run, or others would leave it behind again.
    return wait(
      withApproval(state, { failedWithTarget }),
      waiting,
      waiting.person ? undefined : approval.hasTurn,
    );
  }
  if (mergeState === 'unknown' || (mergeState === 'behind' && approval.updatedTo === base)) {
    const text = 'waits for GitHub to work out whether it can be merged';
    return { ...wait(state, approval.wait ?? { text }, approval.hasTurn), awaits: 'github' };
  }
  if (!readiness.hasChecks && needsChecks(context.task, context.landing))
    return wait(state, { text: 'has no checks', person: 'approve' });
  if (isPaused) return wait(state, undefined);
  if (!isTurnFree)
    return {
      ...wait(state, { text: `is ready, and waits for its turn to be merged into ${target}` }),
      awaits: 'turn',
    };
  return mergeState === 'behind' ? update({ hasTurn: true }) : verifyOrMerge(state, base, context);
}

function verifyOrMerge(state: Published, base: string, context: PullRequestContext): PullRequestDecision {
  const { pull, pushed, approval } = state;
  const { target, landing, settings, now } = context;
  const { obstacle } = approval.queue;
  const isObstacleOver =
    obstacle?.kind === 'failing-target' && (obstacle.base !== base || now >= obstacle.retryAt);
  const run = nextRun(approval.queue, {
    target,
    waiting: [approval.entry],
    landing,
    settings,
    isPaused: false,
    isObstacleOver,
  });
  if (!run) return wait(state, { text: `cannot be merged: ${obstacle?.reason}`, person: 'retry' });
  const after = withApproval(state, { queue: run.state, hasTurn: true });
  if (run.step.step === 'verify' && landing.verify.length > 0)
    return { state: after, step: { ...run.step, push: false, onRemote: true } };
  return {
    state: withApproval(after, { merging: 'requested' }),
    step: {
      step: 'merge',
      subject: approval.entry.subject,
      target,
      ...pull,
      head: pushed.head,
      base: run.state.verified?.base,
      strategy: landing.strategy,
    },
    isLocked: true,
  };
}

function publish(
  state: PullRequestState,
  approval: Approval,
  { task, target, isPaused }: PullRequestContext,
  withTarget?: true,
): PullRequestDecision {
  if (isPaused) return wait(state, undefined);
  const { subject, commit } = approval.entry;
  // An issue's text could mention people, or close other issues, in the name of the token's owner.
  const issue = issueUrlOf(task);
  const body = issue === undefined ? task.body : `Closes ${issue}`;
  return {
    state: { ...state, approval },
    step: {
      step: 'publish',
      target,
      subject,
      commit,
      title: task.title,
      body,
      pushed: state.pushed?.head,
      withTarget,
    },
  };
}

function wait(
  state: PullRequestState,
  waiting: PullRequestWait | undefined,
  hasTurn?: true,
): PullRequestDecision {
  return { state: withApproval(state, { wait: waiting, hasTurn }) };
}
