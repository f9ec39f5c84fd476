/**
 * What the orchestrator reads from GitHub. It asks the git worker, which has the token. These are requests and not
 * actions, so that a poll which finds nothing new stores no event.
 */

import type { GithubAddress } from '#contracts';

export const GITHUB_PATTERN = 'git-worker.github';
export const GITHUB_PATIENCE_MS = 60_000;

export type ListedIssue = { number: number; url: string; updatedAt: string; hasBlockers: boolean };

/** `number` is set for an issue of the same repository. */
export type Blocker = { url: string; number?: number; isOpen: boolean };

export type IssueText = { title: string; body: string };

/** A check run, a commit status or a workflow run that has not passed. `stopped`: it waits for a person. */
export type OpenCheck = {
  name: string;
  state: 'pending' | 'failed' | 'stopped';
  /** For one that failed: whether the check of that name fails on the target's tip too. */
  failsOnTarget?: boolean;
  /** For one that failed: its address, and the end of its log. */
  details?: string;
};

/** A request for changes that stands. `comments` is left out once the task has been sent back for it. */
export type ChangeRequest = { id: number; reviewer: string; comments?: string };

/** What stands between a pull request and its merge. */
export type MergeReadiness = {
  /** The target's tip. */
  base: string;
  /** GitHub's `mergeable_state`, such as `clean`, `behind`, `blocked` or `dirty`; `unknown` while it works that out. */
  mergeState: string;
  hasChecks: boolean;
  checks: OpenCheck[];
  changeRequests: ChangeRequest[];
  /** Those who were asked for a review, and have not given it. */
  reviewers: string[];
};

export type PullRequestReport = {
  isOpen: boolean;
  head: string;
  baseBranch: string;
  /** The commit that merged it. */
  mergeCommit?: string;
  /** If it was asked for: whether it is in GitHub's merge queue, and else why it last left that. */
  queue?: { isIn: boolean; reason?: string; checks: OpenCheck[] };
  /** If it was asked for, and the pull request is open at the expected head. */
  readiness?: MergeReadiness;
};

export type PullRequestQuery = {
  number: number;
  /** The head whose readiness is wanted. */
  head?: string;
  wantsQueue?: boolean;
  /** The ids of the reviews whose comments are not needed. */
  answered?: number[];
};

export interface GithubReads {
  /** The open issues that have a label. */
  issues: { query: { label: string }; answer: { repository: string; issues: ListedIssue[] } };
  /** Why an issue is not among those, if it is not. */
  absence: { query: { number: number; label: string }; answer: { reason?: string } };
  /** The text that an issue's task may take, or why there is none. */
  text: { query: { number: number; label: string }; answer: IssueText | { refusal: string } };
  blockers: { query: { number: number }; answer: Blocker[] };
  pullRequest: { query: PullRequestQuery; answer: PullRequestReport };
}

export type GithubRead<Name extends keyof GithubReads = keyof GithubReads> = {
  name: Name;
  query: GithubReads[Name]['query'];
  address: GithubAddress;
  /** The names of the secrets to mask in the answer. */
  secrets: string[];
};

/** `retryAfter` is how many milliseconds a rate limit asks for. */
export type GithubAnswer<Name extends keyof GithubReads = keyof GithubReads> =
  | { answer: GithubReads[Name]['answer'] }
  | { error: string; retryAfter?: number };
