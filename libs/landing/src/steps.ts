import type { BranchOfChain, Landing } from '#contracts';
import { branchOfTask } from '#contracts/branch-names';
import type { Finding } from '#contracts/findings';

export const LANDING_ACTION = 'landing';

export type LandingEntry = {
  subject: string;
  title: string;
  /** The author's commit message, which takes the title's place. */
  message?: string;
  summary?: string;
  commit: string;
  /** The branch that the task is joining, or with `tasks`, that it takes to the target. */
  branch?: BranchOfChain;
  /** All that `commit` holds, in order. */
  tasks?: { subject: string; title: string }[];
  /** The task joins its chain's branch even if verify fails there. */
  mayFail?: boolean;
};

export type CommitStep = {
  step: 'commit';
  target: string;
  changes: 'required' | 'none' | 'optional';
  /** The commit of an earlier submit, which is looked at in place of the worktree. */
  submitted?: string;
  /** The `verify` commands and `landing.protect`, as they were in force at the request. */
  rules?: { verify: string[]; protect: string[] };
} & Pick<LandingEntry, 'message' | 'summary'>;

/** Makes the commit that is `landed` without the changes of `commits`. Merging that is a revert. */
export type RevertStep = {
  step: 'revert';
  target: string;
  message: string;
  landed: string;
  commits: string[];
};

/** Makes a task's checkout, for the person who takes the task. */
export type CheckoutStep = { step: 'checkout'; target: string; subject: string };

export type VerifyStep = {
  step: 'verify';
  target: string;
  entries: LandingEntry[];
  /** The target is the remote's branch, and not the local one. */
  onRemote?: true;
  /** A pull request's head, which is merged in place of the one entry's commit. */
  head?: string;
  /** Uses nothing that an earlier run has left in the checkout. */
  isFresh?: boolean;
  /** Makes the step a trial: any worker may run it, and only its tree and its verdict count. */
  lane?: number;
  /** The tree that a trial has passed. The commands are not run again if the candidate has it. */
  passed?: { tree: string; executionId: string };
  turns?: Turn[];
} & Pick<Landing, 'verify' | 'strategy' | 'push' | 'resolve'>;

export function isTrial(step: LandingStep): boolean {
  return step.step === 'verify' && step.lane !== undefined;
}

/** A task that was sent back for a conflict in `files`. No other change to them lands before it. */
export type Turn = { subject: string; files: string[] };

export type VerifyResult = {
  /** The target's tip when the step began. */
  base: string;
  /** The merged commit. The target has not moved. */
  candidate: string;
  /** Equal for two candidates with the same files. */
  tree?: string;
  merged: { subject: string; commitHash: string; findings?: Finding[] }[];
  /**
   * The entries that conflict with the target itself. One that conflicts after an earlier entry of its batch is
   * in no list, and is tried again later. `met` has the tasks that made the other change.
   */
  conflicts: { subject: string; files: string[]; met?: string[] }[];
  /** The entries that wait for another task's turn. */
  deferred?: { subject: string; behind: string }[];
  /** Set when a command failed on `candidate`. `output` is the end of what it printed. */
  failure?: { command: string; error: string; output: string; isOfSetup?: true; isNotFound?: true };
};

/** Moves the target from `base` to a verified `candidate`, and pushes it if `push` is set. `commits` bring its tasks. */
export type MoveStep = {
  step: 'move';
  target: string;
  base: string;
  candidate: string;
  push: boolean;
  commits?: string[];
};

export type MoveResult =
  /** `outdated`: the target or its remote has moved. */
  | { result: 'moved' | 'outdated' }
  /** Uncommitted work in a checkout is in the way. `ofCommits` says for which of the step's commits, and why. */
  | { result: 'obstructed'; reason: string; ofCommits?: Record<string, string> }
  /** The remote has refused the push. */
  | { result: 'refused'; reason: string };

export type UpdateStep = {
  step: 'update';
  target: string;
  subject: string;
  /** The remote's branch to fetch and merge: the target, or the task's own. */
  fetch?: string;
  /** Where the task's branch begins if it has none, as a revert has not. */
  commit?: string;
  /** Merged before the target. */
  branch?: BranchOfChain;
};

export type PublishStep = LandingEntry & {
  step: 'publish';
  target: string;
  body: string;
  /** What Hookline last pushed there, which is all that it may overwrite. */
  pushed?: string;
  /** `pushed` was made from this same commit. */
  isPushed?: boolean;
  withTarget?: true;
  /** Set for the one pull request of a chain, which is kept up to date, and to which people may push. */
  ofChain?: { isDraft: boolean; pull?: PullRequest };
} & Pick<Landing, 'resolve'>;

export function branchToPublish({ subject, branch, ofChain }: PublishStep): string {
  return ofChain && branch ? branch.name : branchOfTask(subject);
}

export type PullRequest = { repository: string; number: number; url: string };

/**
 * `own` is the part of `head` that has nobody else's commits. `ended`: the pull request was merged or closed before the
 * push. `foreign`: the branch has someone else's commits. `conflict`: the target cannot be merged into it.
 */
export type PublishResult =
  | ({ result: 'published'; head: string; own?: string } & PullRequest)
  | { result: 'merged'; commitHash: string }
  | { result: 'ended' }
  | { result: 'foreign' | 'conflict'; files?: string[] };

/** Merges a pull request that is at `head`, or adds it to GitHub's merge queue. `base` is the tip that was verified. */
export type MergeStep = PullRequest &
  LandingEntry &
  Pick<Landing, 'strategy'> & { step: 'merge'; target: string; head: string; base?: string };

/** `republish`: the head holds commits that have since been removed from the target. */
export type MergeResult =
  | { result: 'merged'; commitHash: string }
  | { result: 'enqueued' | 'outdated' | 'republish' };

export type PullStep = { step: 'pull'; target: string; commit: string };
export type PullResult = MoveResult & { base: string; candidate: string };

export type CloseStep = PullRequest & { step: 'close'; target: string };

export type LandingStep =
  | CommitStep
  | RevertStep
  | CheckoutStep
  | VerifyStep
  | MoveStep
  | UpdateStep
  | PublishStep
  | MergeStep
  | PullStep
  | CloseStep;
