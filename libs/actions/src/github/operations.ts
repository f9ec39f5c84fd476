import type { JsonObject, OpenedPullRequest } from '#contracts';
import { PAGE } from './client.js';
import type { GithubClient } from './client.js';
import type { GithubRequest } from './definition.js';

export interface Call extends Partial<Omit<GithubRequest, 'number' | 'repository'>>, GithubClient {
  number: number;
  /** GitHub has no idempotency key, so whatever is created carries this hidden comment in its body. */
  marker: string;
  /** Set when an earlier request may have taken effect: a time before the first such request. */
  since?: string;
  currentBranch(): Promise<string>;
}

export type OperationResult = JsonObject & { opened?: Omit<OpenedPullRequest, 'repository'> };

interface Issue {
  number: number;
  html_url: string;
  labels: (string | { name?: string })[];
  assignees?: { login: string }[] | null;
}

export const OPERATIONS: Record<GithubRequest['operation'], (call: Call) => Promise<OperationResult>> = {
  'create-issue': async (call) => {
    const { octokit, repo, title = '', labels, assignees, since } = call;
    const earlier = await findEarlierCreation(call, () =>
      octokit.paginate(octokit.issues.listForRepo, { ...repo, ...PAGE, state: 'all', since }),
    );
    return outputWithWarning(
      call,
      earlier ??
        (await octokit.issues.create({ ...repo, title, body: bodyWithMarker(call), labels, assignees })).data,
    );
  },

  'update-issue': async (call) => {
    const { octokit, title, body, labels = [], assignees = [] } = call;
    const lists = { ...(labels.length > 0 && { labels }), ...(assignees.length > 0 && { assignees }) };
    const { data: issue } = await octokit.issues.update({ ...issueParameters(call), title, body, ...lists });
    return outputWithWarning(call, issue);
  },

  'close-issue': async (call) =>
    outputOf((await call.octokit.issues.update({ ...issueParameters(call), state: 'closed' })).data),

  'add-comment': async (call) => {
    const { octokit, number, since } = call;
    const earlier = await findEarlierCreation(call, () =>
      octokit.paginate(octokit.issues.listComments, { ...issueParameters(call), ...PAGE, since }),
    );
    const comment =
      earlier ??
      (await octokit.issues.createComment({ ...issueParameters(call), body: bodyWithMarker(call) })).data;
    return outputOf({ ...comment, number });
  },

  'add-label': async (call) => {
    const { octokit, labels = [] } = call;
    if (labels.length > 0) await octokit.issues.addLabels({ ...issueParameters(call), labels });
    return outputOf((await octokit.issues.get(issueParameters(call))).data);
  },

  // Only labels that the issue has are removed, so a repeat is no error.
  'remove-label': async (call) => {
    const { octokit, labels = [] } = call;
    const { data: issue } = await octokit.issues.get(issueParameters(call));
    const removed = labelsOf(issue).filter((name) => hasName(labels, name));
    for (const name of removed) await octokit.issues.removeLabel({ ...issueParameters(call), name });
    return { ...outputOf(issue), removed };
  },

  'assign-issue': async (call) => {
    const { assignees } = call;
    const { data: issue } = await call.octokit.issues.addAssignees({ ...issueParameters(call), assignees });
    // GitHub answers 201 even when it has passed over a name.
    const ignored = ignoredAssignees(call, issue);
    if (ignored.length > 0)
      throw new Error(`GitHub did not assign ${ignored.join(', ')}; each needs access to the repository`);
    return outputOf(issue);
  },

  'create-pr': async (call) => {
    const { octokit, repo, title, draft, marker } = call;
    const head = call.head ?? (await call.currentBranch());
    const base = call.base ?? (await octokit.repos.get(repo)).data.default_branch;
    const filter = { head: head.includes(':') ? head : `${repo.owner}:${head}`, base, state: 'all' } as const;
    const found = (await octokit.paginate(octokit.pulls.list, { ...repo, ...PAGE, ...filter })).find(
      ({ state, body }) => state === 'open' || body?.includes(marker),
    );
    const pull =
      found ??
      (await octokit.pulls.create({ ...repo, head, base, title, body: bodyWithMarker(call), draft })).data;
    return {
      ...outputOf(pull),
      commitHash: pull.head.sha,
      note: pull.body?.includes(marker) ? undefined : `a pull request from ${head} was open already`,
      opened: {
        ...{ prNumber: pull.number, title: pull.title, url: pull.html_url },
        ...{ branch: pull.head.ref, baseBranch: pull.base.ref, commitHash: pull.head.sha },
      },
    };
  },

  'merge-pr': async (call) => {
    const { octokit, mergeMethod, commit: sha } = call;
    const { data: pull } = await octokit.pulls.get(pullParameters(call));
    if (pull.merged) return { ...outputOf(pull), commitHash: pull.merge_commit_sha };
    const { data } = await octokit.pulls.merge({ ...pullParameters(call), merge_method: mergeMethod, sha });
    return { ...outputOf(pull), commitHash: data.sha };
  },

  'close-pr': async (call) =>
    outputOf((await call.octokit.pulls.update({ ...pullParameters(call), state: 'closed' })).data),

  'request-review': async (call) => {
    const { reviewers: names = [] } = call;
    const reviewers = names.filter((name) => !name.includes('/'));
    const teams = names.flatMap((name) => name.split('/')[1] ?? []);
    return outputOf(
      (
        await call.octokit.pulls.requestReviewers({
          ...pullParameters(call),
          reviewers,
          team_reviewers: teams,
        })
      ).data,
    );
  },

  'create-release': async (call) => {
    const { octokit, repo, tag = '', title: name, draft, prerelease, commit } = call;
    // A draft cannot be found by its tag.
    const earlier = await findEarlierCreation(call, () =>
      octokit.paginate(octokit.repos.listReleases, { ...repo, ...PAGE }),
    );
    const release =
      earlier ??
      (
        await octokit.repos.createRelease({
          ...repo,
          tag_name: tag,
          target_commitish: commit,
          name,
          body: bodyWithMarker(call),
          draft,
          prerelease,
        })
      ).data;
    return { url: release.html_url, tag };
  },
};

async function findEarlierCreation<Item extends { body?: string | null }>(
  { since, marker }: Call,
  list: () => Promise<Item[]>,
): Promise<Item | undefined> {
  return since === undefined ? undefined : (await list()).find(({ body }) => body?.includes(marker));
}

function bodyWithMarker({ body, marker }: Call): string {
  return body ? `${body}\n\n${marker}` : marker;
}

function issueParameters({ repo, number }: Call): Call['repo'] & { issue_number: number } {
  return { ...repo, issue_number: number };
}

function pullParameters({ repo, number }: Call): Call['repo'] & { pull_number: number } {
  return { ...repo, pull_number: number };
}

function outputOf({ number, html_url: url }: { number: number; html_url: string }): JsonObject {
  return { number, url };
}

/** GitHub drops labels and assignees without an error when the token has no push access. */
function outputWithWarning(call: Call, issue: Issue): JsonObject {
  const lost = [
    ...(call.labels ?? []).filter((name) => !hasName(labelsOf(issue), name)).map((name) => `label "${name}"`),
    ...ignoredAssignees(call, issue).map((name) => `assignee ${name}`),
  ];
  const warning = `GitHub left issue #${issue.number} without ${lost.join(', ')}; the token needs push access, and an assignee needs access to the repository`;
  return { ...outputOf(issue), warning: lost.length > 0 ? warning : undefined };
}

function ignoredAssignees({ assignees = [] }: Call, issue: Issue): string[] {
  const logins = (issue.assignees ?? []).map(({ login }) => login);
  return assignees.filter((name) => !hasName(logins, name));
}

export function labelsOf({ labels }: Pick<Issue, 'labels'>): string[] {
  return labels.map((label) => (typeof label === 'string' ? label : (label.name ?? '')));
}

/** GitHub ignores the letter case of labels, logins and repositories. */
export function hasName(names: string[], name: string): boolean {
  return names.some((each) => each.toLowerCase() === name.toLowerCase());
}
