import { setTimeout as sleep } from 'node:timers/promises';
import type { GithubClient } from './client.js';
import { hasStatus } from './failures.js';

/** Only GraphQL says whether a pull request is in GitHub's merge queue. */

const QUEUE = `query MergeQueue($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      isMergeQueueEnabled isInMergeQueue
      timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) {
        nodes { ... on RemovedFromMergeQueueEvent { reason beforeCommit { oid } } }
      }
    }
  }
}`;

const MERGE = '/repos/{owner}/{repo}/pulls/{pull_number}/merge-async';
const PAUSE_MS = 1000;

interface QueueStatus {
  isMergeQueueEnabled: boolean;
  isInMergeQueue: boolean;
  timelineItems: { nodes: { reason: string | null; beforeCommit: { oid: string } | null }[] };
}

type MergeRequest = { status: string; details: { message: string; uuid?: string } };

export async function queueStatus({ octokit, repo }: GithubClient, number: number): Promise<QueueStatus> {
  const answer = await octokit.graphql<{ repository: { pullRequest: QueueStatus } }>(QUEUE, {
    ...repo,
    number,
  });
  return answer.repository.pullRequest;
}

/** Returns once GitHub has taken the pull request, which it does only if the head is still `sha`. */
export async function enqueue(
  { octokit, repo }: GithubClient,
  { number, sha }: { number: number; sha: string },
  signal: AbortSignal,
): Promise<void> {
  const pull = { ...repo, pull_number: number };
  let request: MergeRequest = await octokit
    .request(`PUT ${MERGE}`, { ...pull, sha, merge_action: 'merge_queue' })
    .then(
      ({ data }) => data,
      (error: unknown) => {
        // 409 names an earlier request that is still pending, and 400 says why the pull request is not ready.
        if (hasStatus(error, 400, 409)) return error.response?.data as MergeRequest;
        throw error;
      },
    );
  const { uuid = '' } = request.details;
  while (request.status === 'pending') {
    await sleep(PAUSE_MS, undefined, { signal });
    ({ data: request } = await octokit.request(`GET ${MERGE}/{uuid}`, { ...pull, uuid }));
  }
  if (request.status === 'failed')
    throw new Error(`GitHub's merge queue refused it: ${request.details.message}`);
}
