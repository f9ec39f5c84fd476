import type { Landing } from '#contracts';
import { nextRun } from '#landing';
import type { LandingStep, PublishStep, QueueEntry, QueueState } from '#landing';
import type { TaskTransition } from '#tasks';
import type { Task } from '#tasks/api';
import type { ChainStanding, FollowUp } from './chain-pull-request.js';
import { issueUrlOf } from './issues.js';
import { isPublished } from './pull-request-state.js';
import type { PublishedPhase, PullRequestState, PullRequestWait } from './pull-request-state.js';
import type { OpenCheck, PullRequestReport } from './reads.js';

/** The decisions that a task's pull request and a chain's have in common. */

export interface PullRequestContext {
  /** For a chain, the last task that its pull request holds. None if it holds none any longer. */
  task?: Task;
  chain?: ChainStanding;
  movedAt: string;
  isHeld: boolean;
  /** The task is approved, but `holdOn` keeps it from landing. A person may still merge its pull request. */
  hasHold?: boolean;
  landedCommit?: string;
  target: string;
  landing: Landing;
  /** Changes with any setting that can change the result of verify. */
  settings: string;
  report?: PullRequestReport;
  isPaused: boolean;
  isTurnFree: boolean;
  isObstacleOver: boolean;
  now: string;
}

export interface PullRequestDecision {
  state: PullRequestState;
  step?: LandingStep;
  move?: Pick<TaskTransition, 'verb' | 'reason' | 'commit' | 'approved' | 'conflict' | 'findings'>;
  followUp?: FollowUp;
  /** GitHub may merge the pull request at any moment, or has, so nothing may take the task out of the queue. */
  isLocked?: true;
  /** `github`: GitHub is working something out, so it is worth asking again soon. */
  awaits?: 'github' | 'turn';
}

export type Published = PullRequestState & { phase: PublishedPhase } & Required<
    Pick<PullRequestState, 'pull' | 'pushed'>
  >;

export function notingTargetFailure(state: Published, checks: OpenCheck[]): Published {
  const stillFails = state.phase.failedWithTarget && checks.some((check) => check.state === 'failed');
  return amend(state, {
    failedWithTarget: stillFails || checks.some((check) => check.failsOnTarget) || undefined,
  });
}

/** What verify still needs, or else the state of a queue that has nothing left to verify. */
export function verify(
  state: Published,
  base: string,
  { target, landing, settings, now }: PullRequestContext,
): { decision: PullRequestDecision } | { queue: QueueState } {
  const { entry, queue } = state.phase;
  const { obstacle } = queue;
  const isObstacleOver =
    obstacle?.kind === 'failing-target' && (obstacle.base !== base || now >= obstacle.retryAt);
  const run = nextRun(queue, {
    target,
    waiting: [entry],
    landing,
    settings,
    isPaused: false,
    isObstacleOver,
  });
  if (!run) {
    const person = obstacle?.mayPass ? undefined : 'retry';
    return { decision: wait(state, { text: `cannot be merged: ${obstacle?.reason}`, person }) };
  }
  if (run.step.step !== 'verify' || landing.verify.length === 0) return { queue: run.state };
  const step = { ...run.step, push: false, onRemote: true, head: state.pushed.head } as const;
  return { decision: { state: amend(state, { queue: run.state }), step } };
}

export function publish(
  state: PullRequestState,
  entry: QueueEntry,
  context: PullRequestContext,
  withTarget?: true,
): PullRequestDecision {
  const { phase, pull, pushed } = state;
  const { target, landing, chain, isPaused } = context;
  if (isPaused) return wait(state);
  const { subject, commit, branch, tasks } = entry;
  const isVerified =
    isPublished(phase) && (phase.queue.verified !== undefined || landing.verify.length === 0);
  return {
    state,
    step: {
      ...{ step: 'publish', target, subject, commit, branch, tasks, ...textOf(entry, context) },
      pushed: pushed?.own ?? pushed?.head,
      isPushed: pushed?.approved === commit,
      resolve: landing.resolve,
      withTarget,
      ofChain: chain && { isDraft: !(chain.isComplete && isVerified), pull },
    },
  };
}

function textOf(
  { title, message, summary, tasks = [] }: QueueEntry,
  { task, chain }: PullRequestContext,
): Pick<PublishStep, 'title' | 'body' | 'message' | 'summary'> {
  if (chain || !task) return { title: chain?.title ?? title, body: chain?.body ?? '' };
  if (tasks.length > 1)
    return { message, summary, title, body: tasks.map((each) => `- ${each.title}`).join('\n') };
  // An issue's text could mention people, or close other issues, in the name of the token's owner.
  const issue = issueUrlOf(task);
  return { message, summary, title: task.title, body: issue === undefined ? task.body : `Closes ${issue}` };
}

export function amend(state: Published, change: Partial<PublishedPhase>): Published {
  return { ...state, phase: { ...state.phase, ...change } };
}

export function wait(
  state: PullRequestState,
  waiting?: PullRequestWait,
  hasTurn?: true,
): PullRequestDecision {
  return { state: { ...state, wait: waiting, hasTurn } };
}
