import type { PullRequestQuery } from './reads.js';
import type { LandingStep, PullRequest } from '../../landing/src/steps.js';
import { EMPTY_QUEUE, includesEntry } from '../../landing/src/queue.js';
import type { QueueEntry, QueueObstacle, QueueState } from '../../landing/src/queue.js';
import type { TaskEntry } from '../../tasks/src/board.js';

/**
 * One task's way through its pull request. Like a merge queue it runs one step at a time: `decideOnPullRequest` chooses
 * the step from what GitHub reports, and `afterPullRequestStep` reads its result.
 */

/** What a pull request waits for. `text` follows the words "its pull request URL". */
export type PullRequestWait = {
  text: string;
  /** Where a person must act, if one must: on GitHub, or with `task retry` or `task approve`. */
  person?: 'github' | 'retry' | 'approve';
};

/** What is known about one approval of the task. A task that is approved again, unblocked or retried has a new one. */
export type Approval = {
  entry: QueueEntry;
  isPublished?: true;
  /** A merge queue of this entry alone, which verifies it and sends it back. */
  queue: QueueState;
  /** The task's own branch, when that and not the target is to be merged into its worktree. */
  foreignBranch?: string;
  /** Its worktree is ready, and the task is to be rejected for this reason. */
  rejection?: string;
  /** It is the one pull request of its target that is being updated, verified or merged. */
  hasTurn?: true;
  merging?: 'requested' | 'enqueued';
  /** A head that Hookline did not expect and has looked at, and whether that holds someone else's work. */
  otherHead?: { commit: string; isForeign?: true };
  /** The target's tip when Hookline last merged the target into the branch. */
  updatedTo?: string;
  /** Its checks failed while the target's did, so they say nothing about the task. */
  failedWithTarget?: true;
  /** The task has been waiting for a person because its pull request is closed. */
  wasClosed?: true;
  wait?: PullRequestWait;
};

export type PullRequestState = {
  pull?: PullRequest;
  /** The branch's head as Hookline left it, the approved commit in that, and since when the pull request has had it. */
  pushed?: { head: string; approved: string; time: string };
  /** The ids of the reviews for which the task has been sent back. */
  answered?: number[];
  approval?: Approval;
  /** `isPulled`: the local target holds the merge too. */
  merged?: { commit: string; approved?: string; isPulled?: true };
  /** Why the latest step could not be done, and how many in a row could not. */
  obstacle?: QueueObstacle;
  errors?: number;
  /** The kind of that step, and the time of the task's latest transition when it was requested. */
  latest?: { step: LandingStep['step']; movedAt: string };
  /** Why GitHub has not been read for some time. */
  unreadable?: string;
};

/** A step, with the state in which it was chosen. */
export type PullRequestRun = { step: LandingStep; state: PullRequestState };

/** Forgets what was learnt about an earlier approval. `entry` is the task's, while it waits to land. */
export function withTask(
  before: PullRequestState,
  { task, movedAt }: TaskEntry,
  entry: QueueEntry | undefined,
): PullRequestState {
  const { approval } = before;
  const state =
    movedAt === before.latest?.movedAt ? before : { ...before, obstacle: undefined, errors: undefined };
  if (task.status === 'landing' && (!entry || (approval && includesEntry([approval.entry], entry))))
    return state;
  // A person who moves a task on from a closed pull request is given a new one.
  const pull = approval?.wasClosed ? undefined : state.pull;
  return { ...state, pull, approval: entry && { entry, queue: EMPTY_QUEUE } };
}

/** What must be read from GitHub before the next decision. */
export function pullRequestQuery({
  pull,
  pushed,
  answered,
  approval,
  merged,
}: PullRequestState): PullRequestQuery | undefined {
  if (!pull || merged) return undefined;
  const isJudged = approval?.isPublished && approval.rejection === undefined;
  return {
    number: pull.number,
    answered,
    head: isJudged ? pushed?.head : undefined,
    wantsQueue: approval?.merging !== undefined,
  };
}

/** Whether there is anything to do or to watch for. */
export function isFollowed({ pull, approval, merged }: PullRequestState): boolean {
  return (pull ?? approval ?? merged) !== undefined;
}

export function withApproval(state: PullRequestState, change: Partial<Approval>): PullRequestState {
  return { ...state, approval: state.approval && { ...state.approval, ...change } };
}

/** The state in which the task's worktree is brought up to date, and the task then rejected. */
export function sentBack(state: PullRequestState, reason: string): PullRequestState {
  if (!state.approval) return state;
  const { entry, queue } = state.approval;
  return withApproval(state, { queue: { ...queue, verified: undefined, rejected: [{ entry, reason }] } });
}
