import { PAGE } from './client.js';
import type { GithubClient } from './client.js';
import { hasStatus, isForbidden } from './failures.js';

export interface BranchRules {
  tip: string;
  requiredChecks: string[];
  wantsResolvedThreads: boolean;
  /** The merge methods that may not be used. None with a merge queue, which has a method of its own. */
  forbidden: string[];
}

/** What the repository's settings, its rulesets and the branch's classic protection say, as far as the token may know. */
export async function rulesOf({ octokit, repo }: GithubClient, branch: string): Promise<BranchRules> {
  const { data: settings } = await octokit.repos.get(repo);
  const { commit, protection } = (await octokit.repos.getBranch({ ...repo, branch })).data;
  const rules = await octokit
    .paginate(octokit.repos.getBranchRules, { ...repo, ...PAGE, branch })
    .catch((error: unknown) => {
      // A private repository on the free plan has no rulesets, nor has an old Enterprise Server.
      if (isForbidden(error) || hasStatus(error, 404)) return [];
      throw error;
    });
  const has = (type: (typeof rules)[number]['type']): boolean => rules.some((rule) => rule.type === type);
  const onPulls = rules.flatMap((rule) => (rule.type === 'pull_request' && rule.parameters) || []);
  const onChecks = rules.flatMap((rule) => (rule.type === 'required_status_checks' && rule.parameters) || []);
  const isOff = {
    merge: settings.allow_merge_commit === false || has('required_linear_history'),
    squash: settings.allow_squash_merge === false,
  };
  const forbidden = (['merge', 'squash'] as const).filter(
    (method) =>
      isOff[method] || onPulls.some((rule) => rule.allowed_merge_methods?.includes(method) === false),
  );
  return {
    tip: commit.sha,
    requiredChecks: [
      ...(protection.required_status_checks?.contexts ?? []),
      ...onChecks.flatMap((rule) => rule.required_status_checks.map(({ context }) => context)),
    ],
    wantsResolvedThreads: onPulls.some((rule) => rule.required_review_thread_resolution),
    forbidden: has('merge_queue') ? [] : forbidden,
  };
}
