import { accessOf, PAGE } from '#actions/github';
import type { GithubClient } from '#actions/github';
import { firstCharacters } from '#contracts';
import type { MergeReadiness, PullRequestQuery } from '../reads.js';

/** Only GraphQL says whether a thread is resolved, and what the branch's rules make of the reviews. */
const REVIEW_STATE = `query ReviewState($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewDecision isMergeQueueEnabled
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved comments(first: 1) { nodes { fullDatabaseId } } }
      }
    }
  }
}`;

const REVIEW_CHARACTERS = 10_000;

type Thread = { isResolved: boolean; comments: { nodes: { fullDatabaseId: string }[] } };
type ReviewState = { reviewDecision: string | null; isMergeQueueEnabled: boolean; threads: Thread[] };
type Page = ReviewState & {
  reviewThreads: { pageInfo: { hasNextPage: boolean; endCursor: string }; nodes: Thread[] };
};
type User = { login: string; type: string };

export async function reviewStateOf(
  client: GithubClient,
  number: number,
  after?: string,
): Promise<ReviewState> {
  const variables = { ...client.repo, number, after };
  const answer = await client.octokit.graphql<{ repository: { pullRequest: Page } }>(REVIEW_STATE, variables);
  const { reviewThreads, ...state } = answer.repository.pullRequest;
  const { pageInfo, nodes } = reviewThreads;
  const rest = pageInfo.hasNextPage ? (await reviewStateOf(client, number, pageInfo.endCursor)).threads : [];
  return { ...state, threads: [...nodes, ...rest] };
}

/** `author` is the pull request's, who is the token's owner. */
export async function reviewsOf(
  client: GithubClient,
  { number, answered = [] }: PullRequestQuery,
  author: string,
): Promise<Pick<MergeReadiness, 'changeRequests' | 'remarks'>> {
  const { octokit, repo } = client;
  const pull = { ...repo, ...PAGE, pull_number: number };
  const reviews = await octokit.paginate(octokit.pulls.listReviews, pull);
  const comments = reviews.length > 0 ? await octokit.paginate(octokit.pulls.listReviewComments, pull) : [];
  const verdicts = new Map(
    reviews
      .filter(({ state }) => ['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED'].includes(state))
      .map((review) => [review.user?.login, review]),
  );
  const counts = trustedUsers(client);
  const onLine = ({ path, line, body }: (typeof comments)[number]): string =>
    `${path}${line ? `:${line}` : ''}: ${body}`;
  const unlessAnswered = (id: number | string, ...lines: string[]): string | undefined =>
    answered.includes(id) ? undefined : firstCharacters(lines.filter(Boolean).join('\n'), REVIEW_CHARACTERS);

  const changeRequests: MergeReadiness['changeRequests'] = [];
  for (const { id, state, body, user } of verdicts.values()) {
    if (state !== 'CHANGES_REQUESTED' || !user || !(await counts(user))) continue;
    const lines = comments.filter((comment) => comment.pull_request_review_id === id).map(onLine);
    changeRequests.push({ id, reviewer: user.login, comments: unlessAnswered(id, body, ...lines) });
  }

  const remarks: MergeReadiness['remarks'] = [];
  const remark = (id: string, { login, type }: User, text: string): void =>
    void remarks.push({ id, author: login, isByBot: type === 'Bot', text: unlessAnswered(id, text) });
  let threads: Thread[] | undefined;
  for (const { id, state, body, user } of reviews) {
    // Whoever approves afterwards has withdrawn their remarks.
    const verdict = verdicts.get(user?.login);
    const isWithdrawn = verdict?.state === 'APPROVED' && verdict.id > id;
    if (state !== 'COMMENTED' || isWithdrawn || !user || !(await counts(user))) continue;
    if (user.login === author && body.trim() !== '') remark(`review ${id}`, user, body);
    for (const comment of comments.filter((each) => each.pull_request_review_id === id)) {
      threads ??= (await reviewStateOf(client, number)).threads;
      const first = String(comment.in_reply_to_id ?? comment.id);
      const thread = threads.find((each) => each.comments.nodes[0]?.fullDatabaseId === first);
      if (!thread?.isResolved) remark(`comment ${comment.id}`, user, onLine(comment));
    }
  }
  return { changeRequests, remarks };
}

/**
 * Anyone can review a public repository's pull request, so only those with write access count. GitHub gives every App's
 * access as `none`, but only one that the owners have installed can review.
 */
function trustedUsers(client: GithubClient): (user: User) => Promise<boolean> {
  const known = new Map<string, boolean>();
  return async ({ login, type }) => {
    const counts = known.get(login) ?? (type === 'Bot' || (await accessOf(client, login)).canWrite);
    known.set(login, counts);
    return counts;
  };
}
