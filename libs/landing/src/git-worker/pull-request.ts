import {
  enqueue,
  githubClient,
  queueStatus,
  retryUnanswered,
  runOperation,
  tipOnGithub,
} from '#actions/github';
import type { GithubSettings, JsonObject } from '#contracts';
import type { Attempt } from '#engine/worker';
import type { Git } from '#git';
import type { CloseStep, MergeResult, MergeStep, PullRequest } from '../steps.js';
import { landingMessage, workOf } from './history.js';
import { fetchRequiredBranch } from './target.js';

export async function merge(
  git: Git,
  step: MergeStep & { github: GithubSettings },
  attempt: Attempt,
): Promise<MergeResult> {
  const { repository, number, target, head: sha, base, strategy, github } = step;
  const client = await githubClient({ ...github, repository }, git);
  const { pulls } = client.octokit;
  const pull = { ...client.repo, pull_number: number };
  return retryUnanswered(attempt, async (): Promise<MergeResult> => {
    const { isMergeQueueEnabled, isInMergeQueue } = await queueStatus(client, number);
    const { merged, merge_commit_sha: commitHash } = (await pulls.get(pull)).data;
    if (merged && commitHash) return { result: 'merged', commitHash };
    if (!isInMergeQueue && (await bringsBackRemovedCommits(git, step, attempt)))
      return { result: 'republish' };
    if (isMergeQueueEnabled) {
      if (!isInMergeQueue) await enqueue(client, { number, sha }, attempt.signal);
      return { result: 'enqueued' };
    }
    // GitHub can pin the head of a merge but not its base, so the base is checked at the last moment.
    if (base !== undefined && (await tipOnGithub(client, target)) !== base) return { result: 'outdated' };
    // GitHub's own message would lack the trailers.
    const [title, ...body] = attempt.secrets.redact(landingMessage(step, attempt)).split('\n');
    const message = { commit_title: `${title} (#${number})`, commit_message: body.join('\n').trim() };
    const { data } = await pulls.merge({ ...pull, sha, merge_method: strategy, ...message });
    return { result: 'merged', commitHash: data.sha };
  });
}

async function bringsBackRemovedCommits(git: Git, step: MergeStep, attempt: Attempt): Promise<boolean> {
  const { target, head } = step;
  const { commit: tip } = await fetchRequiredBranch(git, target);
  return (await workOf(git, attempt, step, target).against(tip, head)).hasRemoved;
}

/** Gives an open pull request this text, and makes it a draft or ready. */
export async function refresh(
  git: Git,
  wanted: PullRequest & { github: GithubSettings; title: string; body: string; isDraft: boolean },
  attempt: Attempt,
): Promise<{ isOpen: boolean; head: string }> {
  const { repository, number, github, title, body, isDraft } = wanted;
  const { octokit, repo } = await githubClient({ ...github, repository }, git);
  const pull = { ...repo, pull_number: number };
  return retryUnanswered(attempt, async () => {
    const { data: shown } = await octokit.pulls.get(pull);
    const isOpen = shown.state === 'open';
    if (isOpen && (shown.title !== title || !shown.body?.startsWith(body)))
      await octokit.pulls.update({ ...pull, title, body });
    // Only GraphQL can change this.
    const change = isDraft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
    if (isOpen && shown.draft !== isDraft)
      await octokit.graphql(
        `mutation($id: ID!) { ${change}(input: { pullRequestId: $id }) { clientMutationId } }`,
        {
          id: shown.node_id,
        },
      );
    return { isOpen, head: shown.head.sha };
  });
}

export function close(
  { repository, number, github }: CloseStep & { github: GithubSettings },
  attempt: Attempt,
): Promise<JsonObject> {
  return runOperation(
    { operation: 'close-pr', baseUrl: github.baseUrl, repository, number: String(number) },
    attempt,
  );
}
