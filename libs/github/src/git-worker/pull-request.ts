import { queueStatus, rulesOf } from '#actions/github';
import type { BranchRules, GithubClient } from '#actions/github';
import type { PullRequestQuery, PullRequestReport, UnmetRules } from '../reads.js';
import { openChecks } from './checks.js';
import { reviewsOf, reviewStateOf } from './reviews.js';

export async function pullRequestReport(
  client: GithubClient,
  query: PullRequestQuery,
): Promise<PullRequestReport> {
  const { number, head, wantsQueue } = query;
  const { octokit, repo } = client;
  // GitHub's queue is read first, so that a pull request that leaves it by being merged is seen as merged.
  const queue = wantsQueue ? await queueOf(client, number) : undefined;
  const { data: pull } = await octokit.pulls.get({ ...repo, pull_number: number });
  const report = {
    ...{ isOpen: pull.state === 'open', head: pull.head.sha, baseBranch: pull.base.ref, queue },
    mergeCommit: (pull.merged && pull.merge_commit_sha) || undefined,
  };
  if (!report.isOpen || report.head !== head || queue?.isIn) return report;

  const rules = await rulesOf(client, pull.base.ref);
  const { reported, ...checks } = await openChecks(client, head, rules.tip);
  const mergeState = pull.draft ? 'draft' : pull.mergeable === null ? 'unknown' : pull.mergeable_state;
  const readiness = {
    ...{ base: rules.tip, mergeState, forbidden: rules.forbidden, ...checks },
    ...(await reviewsOf(client, query, pull.user.login)),
    // GraphQL has no ETags, so it is not asked while checks still explain the state.
    unmet:
      mergeState === 'blocked' && checks.checks.length === 0
        ? await unmetRules(client, number, rules, reported)
        : undefined,
    reviewers: [
      ...(pull.requested_reviewers ?? []).map(({ login }) => login),
      ...(pull.requested_teams ?? []).map(({ slug }) => `${repo.owner}/${slug}`),
    ],
  };
  return { ...report, readiness };
}

async function queueOf(client: GithubClient, number: number): Promise<PullRequestReport['queue']> {
  const { isInMergeQueue: isIn, timelineItems } = await queueStatus(client, number);
  const removal = isIn ? undefined : timelineItems.nodes[0];
  const checks = removal?.beforeCommit ? (await openChecks(client, removal.beforeCommit.oid)).checks : [];
  return { isIn, reason: removal?.reason ?? undefined, checks };
}

async function unmetRules(
  client: GithubClient,
  number: number,
  { requiredChecks, wantsResolvedThreads }: BranchRules,
  reported: string[],
): Promise<UnmetRules> {
  const { reviewDecision, isMergeQueueEnabled, threads } = await reviewStateOf(client, number);
  return {
    checks: requiredChecks.filter((name) => !reported.includes(name)),
    needsApproval: reviewDecision === 'REVIEW_REQUIRED',
    // Only an admin may read whether a classic protection wants threads resolved, so with no merge queue any may count.
    hasOpenThreads:
      (wantsResolvedThreads || !isMergeQueueEnabled) && threads.some((each) => !each.isResolved),
    hasMergeQueue: isMergeQueueEnabled,
  };
}
