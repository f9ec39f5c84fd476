/** What the fake GitHub holds, and what people and CI do to it. `fake-github.ts` serves it. */

export interface Issue {
  number: number;
  title: string;
  body: string | null;
  state: string;
  labels: string[];
  assignees: string[];
  /** A plain text is by the token's owner. */
  comments: (string | { user: string; body: string })[];
  author: string;
  createdAt: string;
  updatedAt: string;
  blockedBy: number[];
  /** Its labellings and renamings, as GraphQL gives them. */
  events: object[];
  /** Newest first. The first edit also adds the text that it replaced. */
  edits: { editedAt: string; deletedAt: string | null; diff: string | null; editor: object }[];
  pull?: Pull;
}

export interface Pull {
  head: string;
  base: string;
  draft: boolean;
  reviewers: string[];
  /** The method by which it was merged. */
  merged?: string;
  mergeCommit?: string;
  /** In place of the `mergeable_state` that git gives. */
  mergeState?: string;
  reviews?: { user: string; state: string; body: string; onLine?: string; isResolved?: true }[];
  needsApproval?: boolean;
  /** The head with which it is in the merge queue. */
  queued?: string;
  removal?: { reason: string; beforeCommit: { oid: string } };
}

/** A job of GitHub Actions, or with `isStatus` a commit status. One with no `conclusion` is running. */
export interface Check {
  name: string;
  conclusion?: string;
  log?: string;
  isStatus?: true;
  /** Jobs of one workflow and run share a check suite. A greater `run` is a later one, on the same commit. */
  workflow?: string;
  run?: number;
  /** It stands for a run that made no job, as when the workflow's file is invalid. */
  isEmptyRun?: true;
}

const actor = (login: string) => ({ __typename: 'User', login });

export class GithubRepository {
  readonly issues: Issue[] = [];
  readonly releases: { tag_name: string; body?: string; draft?: boolean; target_commitish?: string }[] = [];
  readonly roles: Record<string, string | undefined> = { zoe: 'write', tim: 'triage' };
  /** Runs git in the bare repository that stands for GitHub's. Without one, commits have fixed names. */
  git?: (...args: string[]) => string;
  checksOf: (commit: string) => Check[] = () => [];
  hasMergeQueue = false;
  settings: { allow_merge_commit?: boolean } = {};
  /** The rules of every branch, as GitHub lists them. */
  rules: object[] = [];
  private seconds = 0;

  open({ labels = [], ...given }: Partial<Issue>): Issue {
    const createdAt = this.now();
    const issue: Issue = {
      ...{ number: this.issues.length + 1, title: '', body: null, state: 'open', author: 'zoe' },
      ...{ labels: [], assignees: [], comments: [], blockedBy: [], events: [], edits: [] },
      ...{ createdAt, updatedAt: createdAt, ...given },
    };
    this.issues.push(issue);
    for (const name of labels) this.label(issue, name, issue.author);
    return issue;
  }

  label(issue: Issue, name: string, by = 'zoe'): void {
    issue.labels = [...new Set([...issue.labels, name])];
    issue.updatedAt = this.now();
    issue.events.push({ createdAt: issue.updatedAt, label: { name }, actor: actor(by) });
  }

  edit(issue: Issue, { title, body }: { title?: string; body?: string }, by: string): void {
    const editedAt = (issue.updatedAt = this.now());
    if (title !== undefined)
      issue.events.push({ previousTitle: issue.title, currentTitle: title, actor: actor(by) });
    if (body !== undefined) {
      if (issue.edits.length === 0)
        issue.edits.push({
          editedAt: issue.createdAt,
          deletedAt: null,
          diff: issue.body,
          editor: actor(issue.author),
        });
      issue.edits.unshift({ editedAt, deletedAt: null, diff: body, editor: actor(by) });
    }
    Object.assign(issue, { title: title ?? issue.title, body: body ?? issue.body });
  }

  /** The pull requests from a task's branch, oldest first. */
  pullsOf(task: string): (Issue & { pull: Pull })[] {
    return this.issues.filter(
      (issue): issue is Issue & { pull: Pull } => issue.pull?.head === `hookline/task/${task}`,
    );
  }

  tipOf(branch: string): string {
    return this.git?.('rev-parse', `refs/heads/${branch.replace(/.*:/, '')}`) ?? 'head-sha';
  }

  /** The tree that merging would give; none if it conflicts. */
  mergedTree({ head, base }: Pull): string | undefined {
    try {
      return this.git?.('merge-tree', '--write-tree', base, head) ?? 'tree';
    } catch {
      return undefined;
    }
  }

  /** Merges a pull request, and closes the issue that its body names. */
  merge(issue: Issue, method = 'merge', message = `${issue.title} (#${issue.number})`): string {
    const pull = issue.pull as Pull;
    const parents = ['-p', pull.base, ...(method === 'merge' ? ['-p', pull.head] : [])];
    const identity = ['-c', 'user.name=GitHub', '-c', 'user.email=noreply@example.com'];
    const commit =
      this.git?.(...identity, 'commit-tree', ...parents, '-m', message, this.mergedTree(pull) ?? '') ??
      'merged-sha';
    this.git?.('update-ref', `refs/heads/${pull.base}`, commit);
    Object.assign(pull, { merged: method, mergeCommit: commit, queued: undefined });
    const closed = this.issues[Number(/^Closes \S+\/(\d+)/.exec(issue.body ?? '')?.[1]) - 1];
    for (const each of [issue, closed]) if (each) each.state = 'closed';
    return commit;
  }

  /** GitHub's times are whole seconds. Each change here takes one. */
  private now(): string {
    return new Date(Date.UTC(2030, 0, 1, 0, 0, ++this.seconds)).toISOString().replace('.000', '');
  }
}
