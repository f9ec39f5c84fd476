import { messageOf } from '#contracts';
import { GithubContract } from './github-contract.js';
import { Receiver } from './receiver.js';
import type { Received, Reply } from './receiver.js';

export const GITHUB_TOKEN = 'token-of-the-fake';

interface Issue {
  number: number;
  title: string;
  body: string;
  state: string;
  labels: string[];
  assignees: string[];
  comments: string[];
  pull?: { head: string; base: string; draft: boolean; merged?: string; reviewers: string[] };
}

type Input = Partial<Omit<Issue, 'pull'>> &
  Record<'head' | 'base' | 'tag_name' | 'name' | 'merge_method', string> & {
    draft?: boolean;
    reviewers?: string[];
    team_reviewers?: string[];
  };

const PAGE = 2;
const NOT_FOUND = { status: 404, body: { message: 'Not Found' } };
const unprocessable = (code: string): Reply => ({
  status: 422,
  body: { message: 'Validation Failed', documentation_url: '', errors: [{ code }] },
});

/** GitHub cannot run here. This keeps the one repository `acme/shop`, and holds both sides to GitHub's OpenAPI description. */
export class FakeGithub extends Receiver {
  readonly issues: Issue[] = [];
  readonly releases: { tag_name: string; name?: string; body?: string; draft?: boolean }[] = [];
  /** What did not fit the description. */
  readonly violations: string[] = [];
  /** The next write takes effect, and is answered so. */
  spoilNextWrite?: Reply;
  private contract!: GithubContract;

  override start(): Promise<void> {
    this.contract = new GithubContract();
    return super.start();
  }

  protected override answer({ method, url, headers, body }: Received): Reply {
    if (headers.authorization !== `token ${GITHUB_TOKEN}`)
      return { status: 401, body: { message: 'Bad credentials' } };
    const queued = this.replies.shift();
    if (queued) return queued;
    try {
      const target = new URL(url, this.url);
      const input = JSON.parse(body || '{}') as Input;
      const { operation, params } = this.contract.route(method, target);
      this.contract.checkRequest(operation, target.searchParams, input);
      const reply =
        params.slice(0, 2).join('/') === 'acme/shop'
          ? this.serve(operation.operationId, params.slice(2), input, target)
          : NOT_FOUND;
      if (reply !== NOT_FOUND) this.contract.checkAnswer(operation, reply.status, reply.body);
      const spoilt = method === 'GET' ? undefined : this.spoilNextWrite;
      if (spoilt) this.spoilNextWrite = undefined;
      return spoilt ?? reply;
    } catch (error) {
      this.violations.push(`${method} ${url}: ${messageOf(error)}`);
      return { status: 400, body: { message: this.violations.at(-1) } };
    }
  }

  private serve(operation: string, [number, label]: string[], input: Input, url: URL): Reply {
    const open = (pull?: Issue['pull']): Issue => {
      const { title = '', body = '', labels = [], assignees = [] } = input;
      const issue = {
        number: this.issues.length + 1,
        title,
        body,
        state: 'open',
        labels,
        assignees,
        comments: [],
        pull,
      };
      this.issues.push(issue);
      return issue;
    };
    const pullsOf = (head: string | null, base: string | null) =>
      this.issues.filter(({ pull }) => `acme:${pull?.head}` === head && pull?.base === base);

    switch (operation) {
      case 'repos/get':
        return { status: 200, body: { ...this.contract.blank('full-repository'), default_branch: 'main' } };
      case 'issues/list-for-repo':
        return this.page(
          this.issues.map((issue) => this.view('issue', issue)),
          url,
        );
      case 'issues/create':
        return { status: 201, body: this.view('issue', open()) };
      case 'pulls/list':
        return this.page(
          pullsOf(url.searchParams.get('head'), url.searchParams.get('base')).map((pull) =>
            this.view('pull-request-simple', pull),
          ),
          url,
        );
      case 'pulls/create': {
        const { head, base, draft = false } = input;
        if (pullsOf(`acme:${head}`, base).some(({ state }) => state === 'open'))
          return unprocessable('custom');
        return { status: 201, body: this.view('pull-request', open({ head, base, draft, reviewers: [] })) };
      }
      case 'repos/list-releases':
        return this.page(
          this.releases.map((release) => this.release(release)),
          url,
        );
      case 'repos/create-release':
        if (this.releases.some(({ tag_name, draft }) => tag_name === input.tag_name && !draft))
          return unprocessable('already_exists');
        this.releases.push(input);
        return { status: 201, body: this.release(input) };
    }
    const issue = this.issues[Number(number) - 1];
    if (!issue || (operation.startsWith('pulls/') && !issue.pull)) return NOT_FOUND;
    return this.serveOne(operation, issue, label, input, url);
  }

  private serveOne(
    operation: string,
    issue: Issue,
    label: string | undefined,
    input: Input,
    url: URL,
  ): Reply {
    const pull = issue.pull as NonNullable<Issue['pull']>;
    const comment = (body: string) => ({
      ...this.contract.blank('issue-comment'),
      body,
      html_url: `${this.url}/comment`,
    });
    const labels = () => ({ status: 200, body: this.view('issue', issue).labels });
    switch (operation) {
      case 'issues/get':
      case 'issues/update':
        return { status: 200, body: this.view('issue', Object.assign(issue, input)) };
      case 'pulls/get':
      case 'pulls/update':
        return { status: 200, body: this.view('pull-request', Object.assign(issue, input)) };
      case 'issues/list-comments':
        return this.page(issue.comments.map(comment), url);
      case 'issues/create-comment':
        issue.comments.push(input.body ?? '');
        return { status: 201, body: comment(input.body ?? '') };
      case 'issues/add-labels':
        issue.labels = [...new Set([...issue.labels, ...(input.labels ?? [])])];
        return labels();
      case 'issues/remove-label':
        if (!issue.labels.includes(label ?? '')) return NOT_FOUND;
        issue.labels = issue.labels.filter((name) => name !== label);
        return labels();
      case 'issues/add-assignees':
        issue.assignees = [...new Set([...issue.assignees, ...(input.assignees ?? [])])].filter(
          (login) => login !== 'stranger',
        );
        return { status: 201, body: this.view('issue', issue) };
      case 'pulls/request-reviewers':
        pull.reviewers = [
          ...(input.reviewers ?? []),
          ...(input.team_reviewers ?? []).map((team) => `team ${team}`),
        ];
        return { status: 201, body: this.view('pull-request-simple', issue) };
      case 'pulls/merge':
        if (issue.state !== 'open')
          return { status: 405, body: { message: 'Pull Request is not mergeable' } };
        [issue.state, pull.merged] = ['closed', input.merge_method];
        return { status: 200, body: { merged: true, sha: 'merged-sha', message: '' } };
      default:
        throw new Error(`the fake has no ${operation}`);
    }
  }

  private view(schema: string, { number, title, body, state, labels, assignees, pull }: Issue) {
    const blank = this.contract.blank(schema);
    return {
      ...blank,
      ...{ number, title, body, state, html_url: `${this.url}/acme/shop/${number}` },
      labels: labels.map((name) => ({ ...this.contract.blank('label'), name })),
      assignees: assignees.map((login) => ({ ...this.contract.blank('simple-user'), login })),
      ...(schema !== 'issue' && {
        head: { ...(blank.head as object), ref: pull?.head, sha: 'head-sha' },
        base: { ...(blank.base as object), ref: pull?.base },
        merged: pull?.merged !== undefined,
        merge_commit_sha: 'merged-sha',
      }),
    };
  }

  private release({ tag_name, body }: (typeof this.releases)[number]) {
    return {
      ...this.contract.blank('release'),
      tag_name,
      body,
      html_url: `${this.url}/acme/shop/${tag_name}`,
    };
  }

  /** Short pages, so that a client which reads only the first is found out. */
  private page(items: object[], url: URL): Reply {
    const page = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', String(page + 1));
    const headers = page * PAGE < items.length ? { link: `<${url.href}>; rel="next"` } : {};
    return { status: 200, headers, body: items.slice((page - 1) * PAGE, page * PAGE) };
  }
}
