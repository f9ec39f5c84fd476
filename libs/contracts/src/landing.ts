/** What the merge queue asks of the git worker, and what the worker answers. Each step is one `landing` action. */

import type { Task } from '../../tasks/src/api/views.js';

export const LANDING_ACTION = 'landing';

export const LANDING_STRATEGIES = ['merge', 'squash'] as const;

/** The `landing` setting. */
export type Landing = {
  into: string;
  /** Durations are milliseconds. A command that fails is run up to `retry` more times. */
  verify: { command: string; timeout: number; retry: number }[];
  /** `verify: none`: an agent's approval may land work that nothing has tested. */
  allowsUntested?: true;
  strategy: (typeof LANDING_STRATEGIES)[number];
  batch: number;
  push: boolean;
  via?: 'local' | 'pull-request';
};

export function usesPullRequests(landing: Landing | undefined): landing is Landing & { via: 'pull-request' } {
  return landing?.via === 'pull-request';
}

/** The branch that a task lands on: its chain's `metadata.branch`, else `landing.into`. */
export function targetOf(chain: { metadata: { branch?: unknown } } | undefined, { into }: Landing): string {
  return typeof chain?.metadata.branch === 'string' ? chain.metadata.branch : into;
}

/** An approved commit that waits to land. `subject` names its task. */
export type LandingEntry = { subject: string; title: string; commit: string };

/** A guard of `submit`: commits what is left in the task's worktree. */
export type CommitStep = {
  step: 'commit';
  target: string;
  /** Whether the task must have changed something, must have changed nothing, or may have done either. */
  changes: 'required' | 'none' | 'optional';
  /** The commit of an earlier submit, which is looked at in place of the worktree. */
  submitted?: string;
};
/** A task that has no worktree, or has changed nothing, has no `commitHash`. */
export type CommitResult = Pick<Task, 'commitHash' | 'protectedFiles' | 'changedInPlace'>;

/** Merges entries onto the target in order, and runs `verify` on the result. With no entries it verifies the target alone. */
export type VerifyStep = {
  step: 'verify';
  target: string;
  entries: LandingEntry[];
  /** The target is the remote's branch, and not the local one. */
  onRemote?: true;
} & Pick<Landing, 'verify' | 'strategy' | 'push'>;

export type VerifyResult = {
  /** The target's tip when the step began. */
  base: string;
  /** The merged commit. The target has not moved. */
  candidate: string;
  /** The entries that `candidate` holds, in order, each with the commit that brought it. */
  merged: { subject: string; commitHash: string }[];
  /**
   * The entries that conflict with the target itself. One that conflicts only after an earlier entry of its batch is
   * in neither list, and is tried again later.
   */
  conflicts: { subject: string; files: string[] }[];
  /** Set when a command failed on `candidate`. `output` is the end of what it printed. */
  failure?: { command: string; error: string; output: string };
};

/** Moves the target from `base` to a verified `candidate`, and pushes it if `push` is set. */
export type MoveStep = { step: 'move'; target: string; base: string; candidate: string; push: boolean };

/** `outdated`: the target or its remote has moved. `obstructed`: uncommitted work in a checkout is in the way. */
export type MoveResult = { result: 'moved' | 'outdated' } | { result: 'obstructed'; reason: string };

/** Merges the target into a task's worktree, with any conflicts left marked, before the task is sent back. */
export type UpdateStep = {
  step: 'update';
  target: string;
  subject: string;
  /** The remote's branch to fetch and merge: the target, or the task's own. */
  fetch?: string;
};

/** Pushes an approved commit to the task's branch on the remote, and opens its pull request unless one is open. */
export type PublishStep = LandingEntry & {
  step: 'publish';
  target: string;
  body: string;
  /** What Hookline last pushed there, which is all that it may overwrite. */
  pushed?: string;
  /** Merges the target into the branch too. */
  withTarget?: true;
};

export type PullRequest = { repository: string; number: number; url: string };

/** `foreign`: the branch has someone else's commits. `conflict`: the target cannot be merged into it. */
export type PublishResult =
  | ({ result: 'published'; head: string } & PullRequest)
  | { result: 'merged'; commitHash: string }
  | { result: 'foreign' | 'conflict' };

/** Merges a pull request that is at `head`, or adds it to GitHub's merge queue. `base` is the tip that was verified. */
export type MergeStep = PullRequest &
  Pick<Landing, 'strategy'> & { step: 'merge'; subject: string; target: string; head: string; base?: string };

/** `republish`: the head holds commits that have since been removed from the target. */
export type MergeResult =
  | { result: 'merged'; commitHash: string }
  | { result: 'enqueued' | 'outdated' | 'republish' };

/** Brings the local target up to the remote's, which must hold `commit`. */
export type PullStep = { step: 'pull'; target: string; commit: string };
export type PullResult = MoveResult & { base: string; candidate: string };

export type CloseStep = PullRequest & { step: 'close'; target: string };

export type LandingStep =
  | CommitStep
  | VerifyStep
  | MoveStep
  | UpdateStep
  | PublishStep
  | MergeStep
  | PullStep
  | CloseStep;

export const PROBE_PATTERN = 'git-worker.probe';

/**
 * A queue that cannot go on asks the git worker this every few seconds. It is a request and not a step, so that waiting
 * takes no slot, stores no events and delays no shutdown. The answer is true when the target's tip is not `base`, or
 * when nothing is in the way of moving it to `candidate`.
 */
export interface ProbeRequest {
  target: string;
  base: string;
  candidate?: string;
}

export const AUDIT_PATTERN = 'git-worker.audit';

/** Asks the git worker whether a target holds the work of some tasks. */
export interface AuditRequest {
  target: string;
  /** The target's tip at the last audit. What happened up to there is not looked at again. */
  since?: string;
  /** Oldest first. */
  tasks: AuditedTask[];
}

/** `landed` is the commit that brought `approved` to the target. `isHeld` is what was true at the last audit. */
export type AuditedTask = { subject: string; approved: string; landed?: string; isHeld: boolean };

/** `note` says what of the work has since been undone. */
export type Standing = { subject: string } & (
  | { isHeld: true; commit: string; note?: string }
  | { isHeld: false; reason: string }
);

/** A task of which nothing is new has no standing. */
export type AuditAnswer = { tip: string; standings: Standing[] } | { refusal: string };

export const DIFF_PATTERN = 'git-worker.diff';

/** Asks the git worker for a task's changes. */
export interface DiffRequest {
  subject: string;
  /** The branch that the task lands on, when `landing` is set. */
  target?: string;
  /** The task's submitted commit. Without one, the diff is of its worktree as it is now. */
  submitted?: string;
  /** The merge or squash commit that brought the task to its target, once it has landed. */
  landed?: string;
  stat?: boolean;
}

/** `refusal` says why there is no diff. */
export type DiffAnswer = { diff: string; truncated: boolean } | { refusal: string };
