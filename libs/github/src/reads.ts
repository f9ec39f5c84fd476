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

/** A check run, commit status or workflow run that has not passed. A `stopped` check waits for a person. */
export type OpenCheck = {
  name: string;
  state: 'pending' | 'failed' | 'stopped';
  /** For a failed check: whether the same check fails on the target's tip too, or has yet to end there. */
  failsOnTarget?: boolean;
  isRunningOnTarget?: boolean;
  /** For a failed check: its address, and the end of its log. */
  details?: string;
};

/** `comments`, like a remark's `text`, is unset once the agent has been given it. */
export type ChangeRequest = { id: number; reviewer: string; comments?: string };

/** A comment in an open thread, or a review by the pull request's own author, who cannot request changes. */
export type Remark = { id: string; author: string; isByBot: boolean; text?: string };

/** What the target's rules want of a pull request that GitHub calls `blocked`. */
export type UnmetRules = {
  /** The required checks that have not reported. */
  checks: string[];
  needsApproval: boolean;
  hasOpenThreads: boolean;
  hasMergeQueue: boolean;
};

export type MergeReadiness = {
  base: string;
  /** GitHub's `mergeable_state`, such as `clean`, `behind`, `blocked` or `dirty`; `unknown` while it works that out. */
  mergeState: string;
  hasChecks: boolean;
  checks: OpenCheck[];
  /** The token may not read the checks of other apps than GitHub Actions. */
  hasHiddenChecks?: boolean;
  changeRequests: ChangeRequest[];
  remarks: Remark[];
  unmet?: UnmetRules;
  /** The merge methods that the repository or the target's rules forbid. */
  forbidden: string[];
  /** The requested reviewers who have not reviewed yet. */
  reviewers: string[];
};

export type PullRequestReport = {
  isOpen: boolean;
  head: string;
  baseBranch: string;
  mergeCommit?: string;
  /** Set with `wantsQueue`. `reason` says why the pull request last left GitHub's merge queue. */
  queue?: { isIn: boolean; reason?: string; checks: OpenCheck[] };
  /** Set if the pull request is open at the `head` of the query, and is not in GitHub's merge queue. */
  readiness?: MergeReadiness;
};

export type PullRequestQuery = {
  number: number;
  head?: string;
  wantsQueue?: boolean;
  /** The reviews and remarks that the agent has been given. */
  answered?: (number | string)[];
};

export interface GithubReads {
  issues: { query: { label: string }; answer: { repository: string; issues: ListedIssue[] } };
  absence: { query: { number: number; label: string }; answer: { reason?: string } };
  text: { query: { number: number; label: string }; answer: IssueText | { refusal: string } };
  blockers: { query: { number: number }; answer: Blocker[] };
  reply: { query: { number: number; marker: string }; answer: { reply?: { author: string; text: string } } };
  pullRequest: { query: PullRequestQuery; answer: PullRequestReport };
}

export type GithubRead<Name extends keyof GithubReads = keyof GithubReads> = {
  name: Name;
  query: GithubReads[Name]['query'];
  address: GithubAddress;
  secrets: string[];
  /** How many reads in a row have met a rate limit. */
  limited?: number;
};

/** `retryAfter` is how many milliseconds a rate limit asks for. */
export type GithubAnswer<Name extends keyof GithubReads = keyof GithubReads> =
  | { answer: GithubReads[Name]['answer'] }
  | { error: string; retryAfter?: number };
