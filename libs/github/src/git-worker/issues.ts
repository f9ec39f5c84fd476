import { hasName, hasStatus, labelsOf, PAGE } from '#actions/github';
import type { GithubClient } from '#actions/github';
import type { Blocker, ListedIssue } from '../reads.js';

/** Oldest first. GitHub lists pull requests among the issues. */
export async function labelledIssues(
  { octokit, repo, repository }: GithubClient,
  { label }: { label: string },
): Promise<{ repository: string; issues: ListedIssue[] }> {
  const items = await octokit.paginate(octokit.issues.listForRepo, { ...repo, ...PAGE, labels: label });
  const issues = items
    .filter((item) => !item.pull_request)
    .map(({ number, html_url: url, updated_at: updatedAt, issue_dependencies_summary: summary }) => ({
      ...{ number, url, updatedAt },
      hasBlockers: (summary?.total_blocked_by ?? 0) > 0,
    }));
  return { repository: repository.toLowerCase(), issues: issues.sort((a, b) => a.number - b.number) };
}

/** A list can miss an issue that moves between its pages, so a missing issue is asked for by its number. */
export async function absenceOf(
  { octokit, repo }: GithubClient,
  { number, label }: { number: number; label: string },
): Promise<{ reason?: string }> {
  try {
    const { data: issue } = await octokit.issues.get({ ...repo, issue_number: number });
    if (issue.state !== 'open') return { reason: 'was closed' };
    if (!hasName(labelsOf(issue), label)) return { reason: `no longer has the label "${label}"` };
    return issue.repository_url === (await octokit.repos.get(repo)).data.url
      ? {}
      : { reason: 'was moved to another repository' };
  } catch (error) {
    if (hasStatus(error, 404, 410)) return { reason: 'was deleted' };
    throw error;
  }
}

export async function blockersOf(
  { octokit, repo }: GithubClient,
  { number }: { number: number },
): Promise<Blocker[]> {
  const { url: own } = (await octokit.repos.get(repo)).data;
  const blockers = await octokit.paginate(octokit.issues.listDependenciesBlockedBy, {
    ...repo,
    ...PAGE,
    issue_number: number,
  });
  return blockers.map((issue) => ({
    url: issue.html_url,
    number: issue.repository_url === own ? issue.number : undefined,
    isOpen: issue.state === 'open',
  }));
}
