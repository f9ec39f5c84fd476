import { failureOf, githubClient, isForbidden, rulesOf } from '#actions/github';
import { usesPullRequests } from '#contracts';
import type { Config } from '#contracts';
import type { Git } from '#git';
import { strategyAdvice } from '#github';

const ONE = { per_page: 1 };

/** Makes the reads that polling makes. */
export async function githubObstacle(git: Git, { github, landing }: Config): Promise<string | undefined> {
  try {
    const client = await githubClient(github, git);
    const { octokit, repo } = client;
    if (github.issues) await octokit.issues.listForRepo({ ...repo, ...ONE });
    if (!usesPullRequests(landing)) return undefined;
    const { tip: ref, forbidden } = await rulesOf(client, landing.into);
    await octokit.pulls.list({ ...repo, ...ONE });
    await octokit.actions.listWorkflowRunsForRepo({ ...repo, ...ONE, head_sha: ref });
    await octokit.repos.listCommitStatusesForRef({ ...repo, ...ONE, ref });
    await octokit.checks.listForRef({ ...repo, ...ONE, ref }).catch((error: unknown) => {
      // The jobs of GitHub Actions are read in their place.
      if (!isForbidden(error)) throw error;
    });
    return forbidden.includes(landing.strategy) ? strategyAdvice(landing.strategy, landing.into) : undefined;
  } catch (error) {
    throw failureOf(error, 1);
  }
}
