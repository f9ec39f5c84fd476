import { accessOf, PAGE, queueStatus, tipOnGithub } from '#actions/github';
import type { GithubClient } from '#actions/github';
import { firstCharacters } from '#contracts';
import type { ChangeRequest, PullRequestQuery, PullRequestReport } from '../reads.js';
import { openChecks } from './checks.js';

const REVIEW_CHARACTERS = 10_000;

export async function pullRequestReport(
  client: GithubClient,
  { number, head, wantsQueue, answered = [] }: PullRequestQuery,
): Promise<PullRequestReport> {
  const { octokit, repo } = client;
  // GitHub's queue is read first, so that a pull request that leaves it by being merged is seen as merged.
  const queue = wantsQueue ? await queueOf(client, number) : undefined;
  const { data: pull } = await octokit.pulls.get({ ...repo, pull_number: number });
  const report = {
    ...{ isOpen: pull.state === 'open', head: pull.head.sha, baseBranch: pull.base.ref, queue },
    mergeCommit: (pull.merged && pull.merge_commit_sha) || undefined,
  };
  if (!report.isOpen || report.head !== head || queue?.isIn) return report;

  const base = await tipOnGithub(client, pull.base.ref);
  const readiness = {
    base,
    mergeState: pull.draft ? 'draft' : pull.mergeable === null ? 'unknown' : pull.mergeable_state,
    ...(await openChecks(client, head, base)),
    changeRequests: await changeRequestsOf(client, number, answered),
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

/** Anyone can review a public repository's pull request, so only those with write access count. */
async function changeRequestsOf(
  client: GithubClient,
  number: number,
  answered: number[],
): Promise<ChangeRequest[]> {
  const { octokit, repo } = client;
  const pull = { ...repo, ...PAGE, pull_number: number };
  const verdicts = (await octokit.paginate(octokit.pulls.listReviews, pull)).filter(({ state }) =>
    ['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED'].includes(state),
  );
  const requests: ChangeRequest[] = [];
  for (const [reviewer, { id, state, body }] of new Map(verdicts.map((each) => [each.user?.login, each]))) {
    if (
      state !== 'CHANGES_REQUESTED' ||
      reviewer === undefined ||
      !(await accessOf(client, reviewer)).canWrite
    )
      continue;
    if (answered.includes(id)) {
      requests.push({ id, reviewer });
      continue;
    }
    const onLines = (await octokit.paginate(octokit.pulls.listReviewComments, pull))
      .filter((comment) => comment.pull_request_review_id === id)
      .map(({ path, line, body: text }) => `${path}${line ? `:${line}` : ''}: ${text}`);
    const comments = firstCharacters([body, ...onLines].filter(Boolean).join('\n'), REVIEW_CHARACTERS);
    requests.push({ id, reviewer, comments });
  }
  return requests;
}
