import { digestOf } from '#contracts/branch-names';
import type { Finding } from '#contracts/findings';
import { EMPTY_QUEUE, includesEntry } from '#landing';
import type { LandingStep, PublishStep, PullRequest, QueueEntry, QueueObstacle, QueueState } from '#landing';
import type { TaskEntry } from '#tasks';
import type { PullRequestQuery } from './reads.js';

/**
 * The way of one task, or of a chain, through its pull request. Like a merge queue it runs one step at a time: `decideOnPullRequest` chooses
 * the step from what GitHub reports, and `afterPullRequestStep` reads its result.
 */

/** What a pull request waits for. `text` follows the words "its pull request URL". */
export type PullRequestWait = {
  text: string;
  /** Where a person must act, if one must: on GitHub, or with `task retry` or `task approve`. `accept` is for rework. */
  person?: 'github' | 'retry' | 'approve' | 'accept';
};

/** The approved commit is on the pull request. `merging`: its merge was asked for. `enqueued`: in GitHub's queue. */
export type PublishedPhase = {
  name: 'open' | 'merging' | 'enqueued';
  entry: QueueEntry;
  queue: QueueState;
  /** A head that Hookline did not expect and has looked at, and whether that holds someone else's work. */
  otherHead?: { commit: string; isForeign?: true };
  updatedTo?: string;
  /** The pull request's checks failed while the target's did, so they say nothing about the task. */
  failedWithTarget?: true;
};

/** A phase with an `entry` belongs to one approval. A task that is approved again, unblocked or retried starts anew. */
export type Phase =
  | { name: 'unapproved' }
  /** `diverged`: a chain's pull request has commits of someone else that its next task cannot be merged with. */
  | { name: 'publishing' | 'closed' | 'diverged'; entry: QueueEntry }
  | PublishedPhase
  /** `branch` is merged into the task's worktree in place of the target. */
  | { name: 'updating-worktree'; entry: QueueEntry; reason: string; branch?: string; conflict?: string[] }
  | { name: 'rejecting'; entry: QueueEntry; reason: string; conflict?: string[] }
  | MergedPhase;

/** `pulled`: the local target holds the merge too. */
export type MergedPhase = {
  name: 'merged' | 'pulled';
  commit: string;
  approved?: string;
  findings?: Finding[];
};

export type PullRequestState = {
  phase: Phase;
  pull?: PullRequest;
  /** The branch's head as Hookline left it, the approved commit in that, and since when the pull request has had it. */
  pushed?: { head: string; approved: string; time: string; own?: string };
  /** For a chain's pull request: a digest of its text, and of whether it is a draft. */
  shown?: string;
  answered?: PullRequestQuery['answered'];
  /** This is the one pull request of its target that is being updated, verified or merged. */
  hasTurn?: true;
  wait?: PullRequestWait;
  /**
   * The latest step, until it succeeds: the time of the task's latest transition when it was requested, how many times
   * in a row it has failed, and why.
   */
  attempt?: { step: LandingStep['step']; movedAt: string; errors: number; obstacle?: QueueObstacle };
  unreadable?: string;
};

export const NO_PULL_REQUEST: PullRequestState = { phase: { name: 'unapproved' } };

export type PullRequestRun = { step: LandingStep; state: PullRequestState };

export function isPublished(phase: Phase): phase is PublishedPhase {
  return 'queue' in phase;
}

export function isMerged(phase: Phase): phase is MergedPhase {
  return 'commit' in phase;
}

export function openPhase(entry: QueueEntry): PublishedPhase {
  return { name: 'open', entry, queue: EMPTY_QUEUE };
}

/** Only a pull request that is on its way to a merge keeps its turn, so any other change of phase gives it up. */
export function inPhase(state: PullRequestState, phase: Phase): PullRequestState {
  return { ...state, phase, hasTurn: undefined, wait: undefined };
}

/** What is kept once a pull request is done with: the push that the task's next one may overwrite. */
export function endedState({ pushed }: PullRequestState): PullRequestState {
  return { ...NO_PULL_REQUEST, pushed };
}

export function isFollowed({ pull, phase }: PullRequestState): boolean {
  return pull !== undefined || phase.name !== 'unapproved';
}

export function withTask(
  before: PullRequestState,
  { task, movedAt }: TaskEntry,
  entry: QueueEntry | undefined,
): PullRequestState {
  const { phase, attempt } = before;
  const state = movedAt === attempt?.movedAt ? before : { ...before, attempt: undefined };
  const isSameApproval = entry
    ? 'entry' in phase && includesEntry([phase.entry], entry)
    : task.status === 'landing';
  if (isMerged(phase) || isSameApproval) return state;
  // A person who moves a task on from a closed pull request is given a new one.
  const pull = phase.name === 'closed' ? undefined : state.pull;
  return inPhase({ ...state, pull }, entry ? { name: 'publishing', entry } : { name: 'unapproved' });
}

export function digestOfShown({
  title,
  body,
  ofChain,
}: Pick<PublishStep, 'title' | 'body' | 'ofChain'>): string {
  return digestOf(JSON.stringify([title, body, ofChain?.isDraft]), 16);
}

export function pullRequestQuery({
  phase,
  pull,
  pushed,
  answered,
}: PullRequestState): PullRequestQuery | undefined {
  if (!pull || isMerged(phase)) return undefined;
  return {
    number: pull.number,
    answered,
    head: isPublished(phase) ? pushed?.head : undefined,
    wantsQueue: phase.name === 'merging' || phase.name === 'enqueued',
  };
}
