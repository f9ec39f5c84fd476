import type { GithubContract } from './github-contract.js';
import type { Check, GithubRepository, Issue, Pull } from './github-repository.js';
import type { Reply } from './receiver.js';

export type Input = Partial<Omit<Issue, 'pull'>> &
  Record<'head' | 'base' | 'tag_name' | 'merge_method' | 'query', string> & {
    draft?: boolean;
    sha?: string;
    commit_title?: string;
    commit_message?: string;
    reviewers?: string[];
    team_reviewers?: string[];
    variables: { id?: string; number: number };
  };

export const NOT_FOUND: Reply = { status: 404, body: { message: 'Not Found' } };

/** Short pages, so that a client which reads only the first is found out. */
const PAGE = 2;

const ok = (body: unknown): Reply => ({ status: 200, body });
const unprocessable = (code: string): Reply => ({
  status: 422,
  body: { message: 'Validation Failed', documentation_url: '', errors: [{ code }] },
});

/** The fake GitHub's answer to each operation of the OpenAPI description that Hookline uses. */
export class GithubOperations {
  /** The jobs and runs that have been listed, by their ids. */
  private readonly jobs = new Map<number, Check>();
  private readonly runs = new Map<number, Check[]>();
  private readonly names = new Set<string>();
  /** Whether each pair of commits can be merged. GitHub says `null` until it has worked that out. */
  private readonly mergeable = new Map<string, boolean>();

  constructor(
    private readonly shop: GithubRepository,
    private readonly contract: GithubContract,
    private readonly url: string,
  ) {}

  serve(operation: string, params: string[], input: Input, url: URL): Reply {
    const [first = '', second] = params;
    const general = this.ofRepository(operation, first, input, url) ?? this.ofChecks(operation, first, url);
    if (general) return general;
    const issue = this.shop.issues[Number(first) - 1];
    if (!issue) return NOT_FOUND;
    if (!operation.startsWith('pulls/')) return this.ofIssue(operation, issue, second, input, url);
    return issue.pull ? this.ofPull(operation, issue, issue.pull, input, url) : NOT_FOUND;
  }

  log(id: number): Reply {
    const lines = (this.jobs.get(id)?.log ?? '').split('\n');
    const text = lines.map((line) => `2030-01-01T00:00:00.0000000Z ${line}\r\n`).join('');
    return { status: 200, headers: { 'content-type': 'text/plain' }, text };
  }

  /** The OpenAPI description does not cover GraphQL, so these answers are not checked. */
  graphql({ query, variables }: Input): Reply {
    if (query.startsWith('mutation')) {
      const changed = this.shop.issues.find(({ number }) => variables.id === `node-${number}`)?.pull as Pull;
      changed.draft = query.includes('convertPullRequestToDraft');
      return ok({ data: {} });
    }
    const { pull, edits, events, author, ...issue } = this.shop.issues[variables.number - 1] as Issue;
    const repository = query.includes('pullRequest(')
      ? {
          pullRequest: {
            reviewDecision: pull?.needsApproval ? 'REVIEW_REQUIRED' : null,
            reviewThreads: {
              pageInfo: { hasNextPage: false },
              nodes: (pull?.reviews ?? []).flatMap(({ onLine, isResolved = false }, index) =>
                onLine
                  ? { isResolved, comments: { nodes: [{ fullDatabaseId: `${issue.number * 100 + index}` }] } }
                  : [],
              ),
            },
            isMergeQueueEnabled: this.shop.hasMergeQueue,
            isInMergeQueue: pull?.queued !== undefined,
            timelineItems: { nodes: pull?.removal ? [pull.removal] : [] },
          },
        }
      : {
          issue: {
            ...{
              title: issue.title,
              body: issue.body ?? '',
              createdAt: issue.createdAt,
              author: { login: author },
            },
            lastEditedAt: edits[0]?.editedAt ?? null,
            userContentEdits: { nodes: edits.slice(0, 100) },
            timelineItems: { nodes: events.slice(-100) },
          },
        };
    return ok({ data: { repository } });
  }

  private ofRepository(operation: string, name: string, input: Input, url: URL): Reply | undefined {
    const { shop } = this;
    const { title, body } = input;
    const wanted = (key: string) => url.searchParams.get(key);
    const inState = shop.issues
      .filter(({ state }) => ['all', state].includes(wanted('state') ?? 'open'))
      .toReversed();
    const release = ({ tag_name, body }: (typeof shop.releases)[number]) =>
      this.filled('release', { tag_name, body, html_url: `${this.url}/acme/shop/${tag_name}` });

    switch (operation) {
      case 'repos/get':
        return ok(
          this.filled('full-repository', {
            default_branch: 'main',
            url: `${this.url}/repos/acme/shop`,
            ...shop.settings,
          }),
        );
      case 'repos/get-branch-rules':
        return this.page(shop.rules, url, (rule) => rule);
      case 'repos/get-branch':
        return ok(
          this.filled('branch-with-protection', { commit: this.filled('commit', { sha: shop.tipOf(name) }) }),
        );
      case 'repos/get-collaborator-permission-level': {
        const role = name.endsWith('[bot]') ? 'none' : (shop.roles[name] ?? 'read');
        return ok({ permission: role === 'triage' ? 'read' : role, role_name: role, user: null });
      }
      case 'issues/list-for-repo': {
        const label = wanted('labels')?.toLowerCase();
        const found = inState.filter(
          ({ labels }) => !label || labels.some((each) => each.toLowerCase() === label),
        );
        return this.page(found, url, (issue) => this.issue(issue));
      }
      case 'issues/create': {
        // Without push access, labels and assignees are dropped.
        const { labels = [], assignees = [] } = shop.roles.zoe === 'write' ? input : {};
        return { status: 201, body: this.issue(shop.open({ title, body, labels, assignees })) };
      }
      case 'pulls/list': {
        const found = inState.filter(
          ({ pull }) =>
            [pull?.head, `acme:${pull?.head}`].includes(wanted('head') ?? '') &&
            pull?.base === wanted('base'),
        );
        return this.page(found, url, (issue) => this.pull('pull-request-simple', issue));
      }
      case 'pulls/create': {
        const { head, base, draft = false } = input;
        if (inState.some(({ pull }) => pull?.head === head && pull.base === base))
          return unprocessable('custom');
        const opened = shop.open({ title, body, pull: { head, base, draft, reviewers: [] } });
        return { status: 201, body: this.pull('pull-request', opened) };
      }
      case 'repos/list-releases':
        return this.page(shop.releases, url, release);
      case 'repos/create-release':
        if (shop.releases.some(({ tag_name, draft }) => tag_name === input.tag_name && !draft))
          return unprocessable('already_exists');
        shop.releases.push({ ...input, body: body ?? undefined });
        return { status: 201, body: release({ ...input, body: body ?? undefined }) };
    }
    return undefined;
  }

  private ofChecks(operation: string, ref: string, url: URL): Reply | undefined {
    const commit = url.searchParams.get('head_sha') ?? ref;
    const runs = () => {
      const found = new Map<number, Check[]>();
      for (const job of this.shop.checksOf(commit).filter(({ isStatus }) => !isStatus)) {
        const suite = (job.run ?? 0) * 1000 + this.idOf(`${commit} ${job.workflow ?? 'CI'}`);
        found.set(suite, [...(found.get(suite) ?? []), job]);
      }
      return [...found];
    };
    const jobsOf = ([suite, jobs]: [number, Check[]]) =>
      jobs.flatMap((job, index) => {
        const id = suite * 100 + index;
        const { name, conclusion = null } = job;
        this.jobs.set(id, job);
        const status = conclusion ? 'completed' : 'in_progress';
        return job.isEmptyRun ? [] : { id, name, conclusion, status, html_url: `${this.url}/job/${id}` };
      });
    const counted = (key: string, items: object[]): Reply => {
      const page = this.page(items, url, (item) => item);
      return { ...page, body: { total_count: items.length, [key]: page.body } };
    };
    switch (operation) {
      case 'actions/list-workflow-runs-for-repo':
        return counted(
          'workflow_runs',
          runs().map(([id, jobs]) => {
            const name = jobs[0]?.workflow ?? 'CI';
            const ends = jobs.map(({ conclusion }) => conclusion);
            const worst = ['failure', 'cancelled'].find((end) => ends.includes(end)) ?? 'success';
            this.runs.set(id, jobs);
            const conclusion = ends.includes(undefined) ? null : worst;
            return this.filled('workflow-run', {
              id,
              check_suite_id: id,
              workflow_id: this.idOf(name),
              name,
              conclusion,
            });
          }),
        );
      case 'actions/list-jobs-for-workflow-run':
        return counted(
          'jobs',
          jobsOf([Number(ref), this.runs.get(Number(ref)) ?? []]).map((job) => this.filled('job', job)),
        );
      case 'checks/list-for-ref': {
        const app = this.filled('integration', {
          slug: 'github-actions',
          owner: this.filled('simple-user', {}),
        });
        return counted(
          'check_runs',
          runs().flatMap((run) =>
            jobsOf(run).map((job) => this.filled('check-run', { ...job, app, check_suite: { id: run[0] } })),
          ),
        );
      }
      case 'repos/list-commit-statuses-for-ref':
        return this.page(
          this.shop
            .checksOf(commit)
            .filter(({ isStatus }) => isStatus)
            .toReversed(),
          url,
          ({ name: context, conclusion: state = 'pending', log: description = null }) =>
            this.filled('status', { context, state, description }),
        );
      case 'actions/download-job-logs-for-workflow-run':
        return { status: 302, headers: { location: `${this.url}/logs/${ref}` } };
    }
    return undefined;
  }

  private ofIssue(operation: string, issue: Issue, label: string | undefined, input: Input, url: URL): Reply {
    const comment = (given: Issue['comments'][number]) => {
      const { user, body } = typeof given === 'string' ? { user: 'zoe', body: given } : given;
      return this.filled('issue-comment', { body, user: this.user(user), html_url: `${this.url}/comment` });
    };
    switch (operation) {
      case 'issues/get':
      case 'issues/update':
        return ok(this.issue(Object.assign(issue, input)));
      case 'issues/list-comments':
        return this.page(issue.comments, url, comment);
      case 'issues/create-comment':
        issue.comments.push(input.body ?? '');
        return { status: 201, body: comment(input.body ?? '') };
      case 'issues/add-labels':
        for (const name of input.labels ?? []) this.shop.label(issue, name);
        return ok(this.common(issue).labels);
      case 'issues/remove-label':
        if (!issue.labels.includes(label ?? '')) return NOT_FOUND;
        issue.labels = issue.labels.filter((name) => name !== label);
        return ok(this.common(issue).labels);
      case 'issues/add-assignees':
        issue.assignees = [...new Set([...issue.assignees, ...(input.assignees ?? [])])].filter(
          (login) => login !== 'stranger',
        );
        return { status: 201, body: this.issue(issue) };
      case 'issues/list-dependencies-blocked-by':
        return this.page(issue.blockedBy, url, (number) => this.issue(this.shop.issues[number - 1] as Issue));
    }
    throw new Error(`the fake has no ${operation}`);
  }

  private ofPull(operation: string, issue: Issue, pull: Pull, input: Input, url: URL): Reply {
    const { shop } = this;
    const reviews = (pull.reviews ?? []).map((review, index) => ({
      ...review,
      id: issue.number * 100 + index,
    }));
    const isAtHead = () => input.sha === undefined || input.sha === shop.tipOf(pull.head);
    switch (operation) {
      case 'pulls/get':
      case 'pulls/update':
        return ok({ ...this.pull('pull-request', Object.assign(issue, input)), ...this.mergeability(pull) });
      case 'pulls/request-reviewers':
        pull.reviewers = [
          ...(input.reviewers ?? []),
          ...(input.team_reviewers ?? []).map((team) => `team ${team}`),
        ];
        return { status: 201, body: this.pull('pull-request-simple', issue) };
      case 'pulls/list-reviews':
        return this.page(reviews, url, ({ id, user: login, state, body }) =>
          this.filled('pull-request-review', {
            id,
            state,
            body,
            user: this.user(login),
          }),
        );
      case 'pulls/list-review-comments':
        return this.page(
          reviews.filter(({ onLine }) => onLine),
          url,
          ({ id, onLine: body }) =>
            this.filled('pull-request-review-comment', {
              id,
              pull_request_review_id: id,
              body,
              path: 'app.sh',
              line: 3,
            }),
        );
      case 'pulls/merge':
        if (issue.state !== 'open' || shop.hasMergeQueue || shop.mergedTree(pull) === undefined)
          return { status: 405, body: { message: 'Pull Request is not mergeable' } };
        if (!isAtHead()) return { status: 409, body: { message: 'Head branch was modified' } };
        if (input.merge_method === 'merge' && shop.settings.allow_merge_commit === false)
          return { status: 405, body: { message: 'Merge commits are not allowed on this repository.' } };
        return ok({
          merged: true,
          sha: shop.merge(
            issue,
            input.merge_method,
            input.commit_title && `${input.commit_title}\n\n${input.commit_message}`,
          ),
          message: '',
        });
      case 'pulls/merge-async': {
        if (isAtHead()) pull.queued = shop.tipOf(pull.head);
        const request = {
          uuid: 'uuid',
          merge_method: 'default',
          merge_action: 'merge_queue',
          expected_head_sha: input.sha,
        };
        return { status: 202, body: { status: 'pending', details: { message: '', ...request } } };
      }
      case 'pulls/get-merge-async-result':
        return ok(
          pull.queued
            ? { status: 'enqueued', details: { message: '' } }
            : { status: 'failed', details: { message: 'Head was modified' } },
        );
    }
    throw new Error(`the fake has no ${operation}`);
  }

  private mergeability(pull: Pull): object {
    const pair = `${this.shop.tipOf(pull.head)} ${this.shop.tipOf(pull.base)}`;
    const mergeable = this.mergeable.get(pair) ?? null;
    if (mergeable === null) this.mergeable.set(pair, this.shop.mergedTree(pull) !== undefined);
    return {
      mergeable,
      mergeable_state: mergeable === null ? 'unknown' : mergeable ? (pull.mergeState ?? 'clean') : 'dirty',
    };
  }

  private common({ number, title, body, state, labels, assignees, updatedAt }: Issue) {
    return {
      ...{ number, title, body, state, updated_at: updatedAt, html_url: `${this.url}/acme/shop/${number}` },
      labels: labels.map((name) => this.filled('label', { name, description: '' })),
      assignees: assignees.map((login) => this.filled('simple-user', { login })),
    };
  }

  private issue(issue: Issue): object {
    return this.filled('issue', {
      ...this.common(issue),
      repository_url: `${this.url}/repos/acme/shop`,
      issue_dependencies_summary: this.filled('issue-dependencies-summary', {
        total_blocked_by: issue.blockedBy.length,
      }),
      pull_request: issue.pull && { url: null, html_url: null, diff_url: null, patch_url: null },
    });
  }

  private pull(schema: string, issue: Issue): object {
    const { head, base, draft, merged, mergeCommit = null, reviewers } = issue.pull as Pull;
    const blank = this.contract.blank(schema);
    return {
      ...{
        ...blank,
        ...this.common(issue),
        draft,
        node_id: `node-${issue.number}`,
        user: this.user(issue.author),
        merged: merged !== undefined,
        merge_commit_sha: mergeCommit,
      },
      head: { ...(blank.head as object), ref: head, sha: this.shop.tipOf(head) },
      base: { ...(blank.base as object), ref: base },
      requested_reviewers: reviewers.map((login) => this.filled('simple-user', { login })),
    };
  }

  private user(login: string): object {
    return this.filled('simple-user', { login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });
  }

  private idOf(name: string): number {
    return [...this.names.add(name)].indexOf(name);
  }

  private filled(schema: string, values: object): object {
    return { ...this.contract.blank(schema), ...values };
  }

  private page<Item>(items: Item[], url: URL, view: (item: Item) => object): Reply {
    const page = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', String(page + 1));
    const headers = page * PAGE < items.length ? { link: `<${url.href}>; rel="next"` } : {};
    return { status: 200, headers, body: items.slice((page - 1) * PAGE, page * PAGE).map(view) };
  }
}
