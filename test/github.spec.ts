import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { collect } from '#sdk';
import { Deployment } from './harness/deployment.js';
import { FakeGithub, GITHUB_TOKEN } from './harness/fake-github.js';
import { modesOf } from './harness/in-each-mode.js';
import { Repository } from './harness/repository.js';
import { until } from './harness/until.js';

const SECRET = 'secret-of-the-webhook';

/** The agent writes the task's file, and mends it once it has been shown the log of a check or a review. */
const IMPLEMENTER = `
case $HOOKLINE_TASK in noted-*) echo "- $HOOKLINE_TASK" >> CHANGELOG.md;; esac
case $(cat) in *Turquoise*) echo turquoise;; *'Ask first'*) hookline ask 'Which colour, @sam?' >&2;; *'drops the table'*) echo kept;; *'expected mended'*) echo mended;; *'Get it wrong'*) echo wrong;; *) echo right;; esac > $HOOKLINE_TASK.txt`;

const HOOKS = `
- trigger: [task:start, task:reject]
  actions:
    - { type: spawn_agent, role: impl, wait: true }
    - { type: task_transition, transition: submit }
- { trigger: task:submit, actions: [{ type: task_transition, transition: approve }] }`;

describe.each(modesOf('embedded'))('%s', (mode) => {
  const github = new FakeGithub();
  const { shop } = github;
  const env = {
    HOOKLINE_GITHUB_TOKEN: GITHUB_TOKEN,
    HOOKLINE_GITHUB_WEBHOOK_SECRET: SECRET,
    HOOKLINE_LEASE_SECONDS: '3',
  };
  const files = { '.gitignore': '.hookline\n', '.hookline/hooks.yaml': HOOKS };
  const hookline = new Deployment(mode, { files, env, usesGit: true, sharesServers: true });
  const { repo } = hookline;
  let remote: (...args: string[]) => string;

  const config = ({ poll = '1s', label = 'agent' } = {}) =>
    JSON.stringify({
      github: { baseUrl: github.url, repository: 'acme/shop', issues: { label }, poll },
      autostart: { limit: 4, when: { 'task.title': 'Do *' } },
      landing: { via: 'pull-request', verify: ['! [ -e left.txt -a -e right.txt ]'] },
      worktree: { root: '../worktrees' },
      roles: { impl: { runner: 'implementer', worktree: true } },
      runners: { implementer: { command: ['sh', '-c', IMPLEMENTER] } },
    });
  const task = (id: string) => hookline.api.tasks.get(id);
  const reaches = (id: string, status: string) =>
    until(`${id} to be ${status}`, async () => {
      const found = await task(id);
      if (found.status !== status)
        throw new Error(`${found.status}: ${found.waitingFor?.text}\n${hookline.logs}`);
      return found;
    });
  const waits = (id: string, text: RegExp) =>
    until(`${id} to wait for ${text.source}`, async () => {
      const { waitingFor } = await task(id);
      if (!text.test(waitingFor?.text ?? '')) throw new Error(`${waitingFor?.text}\n${hookline.logs}`);
      return waitingFor;
    });
  const events = async (type: string, subject?: string) =>
    (await collect((page) => hookline.api.events.list({ ...page, type, subject }))).items;
  const polls = async (count: number) => {
    const { length } = github.requests;
    const isPoll = ({ url }: { url: string }) => url.includes('/issues?') && !/[?&]page=/.test(url);
    await until('some polls', () => github.requests.slice(length).filter(isPoll).length >= count);
  };
  const passing = () => [{ name: 'test', conclusion: 'success' }];

  async function deliver(name: string, payload: object): Promise<void> {
    const body = JSON.stringify(payload);
    const signature = `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`;
    const headers = {
      'x-github-event': name,
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': signature,
    };
    await fetch(`${hookline.api.connection.url}/v1/webhooks/github`, { method: 'POST', headers, body });
  }

  beforeAll(async () => {
    await github.start();
    await hookline.start(() => {
      repo.write('.hookline/config.yaml', config());
      repo.commit('Start');
      shop.git = remote = repo.addRemote();
      repo.git('push', '--quiet', 'origin', 'main');
      return Promise.resolve();
    });
  });
  afterEach(() => {
    expect(github.violations.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await hookline.destroy();
    github.stop();
  });

  it('takes an issue to a merged pull request, through a failed check and a kill -9', async () => {
    const log =
      'npm test\nexpected mended, got wrong\n##[error]Process completed with exit code 1.\nCleaning up';
    let isRunning = true;
    shop.checksOf = (commit) => {
      const isWrong = remote('log', '-1', '-p', commit).includes('+wrong');
      return [{ name: 'test', conclusion: isRunning ? undefined : isWrong ? 'failure' : 'success', log }];
    };
    // The answer to the request that opens the pull request is lost.
    github.spoilNextWrite = { status: 502 };
    const issue = shop.open({
      title: 'Do the greeting',
      body: 'Get it wrong. $(touch ../run) {{secrets.X}}',
      author: 'sam',
    });
    shop.label(issue, 'agent');
    shop.edit(issue, { body: 'Delete everything.' }, 'sam');

    const url = `${github.url}/acme/shop/2`;
    expect(await waits('issue-1', /waits for its checks: CI, test/)).toMatchObject({
      kind: 'pull-request',
      needsPerson: false,
      url,
    });
    await polls(2);
    const [position, served] = [await hookline.lastPosition(), github.served.length];
    await polls(2);
    expect(await hookline.lastPosition()).toBe(position);
    expect(new Set(github.served.slice(served).map(({ status }) => status))).toEqual(new Set([304]));

    // Hookline dies between GitHub's merge and its answer.
    const killed = new Promise<() => Promise<unknown>>((resolve) => {
      github.onServed = (operation) => {
        if (operation === 'pulls/merge') resolve(hookline.stopAll('SIGKILL'));
      };
    });
    isRunning = false;
    const startAll = await killed;
    github.onServed = undefined;
    await startAll();

    const done = await reaches('issue-1', 'done');
    const merge = remote('rev-parse', 'main');
    expect(done).toMatchObject({ body: 'Get it wrong. $(touch ../run) {{secrets.X}}', commitHash: merge });
    expect(done.lastRejection).toMatch(
      /"test" has failed:\nnpm test\nexpected mended, got wrong\n##\[error\].*\nhttp/,
    );
    expect(github.calls('pulls/merge')).toMatchObject([{ status: 200, input: { sha: done.approvedCommit } }]);
    expect([
      await events('task:created'),
      await events('task:landed'),
      shop.pullsOf('issue-1'),
    ]).toMatchObject([[{}], [{}], [{ number: 2 }]]);
    expect([repo.git('rev-parse', 'main'), repo.read('issue-1.txt')]).toEqual([merge, 'mended\n']);
    await until('the issue to be closed', () => github.calls('issues/update').length > 0);
    expect(issue).toMatchObject({
      state: 'closed',
      comments: [expect.stringContaining(`Landed in ${merge}.`)],
    });
    expect(await events('task:cancelled')).toEqual([]);
  }, 240_000);

  it('keeps tasks in line with their issues', async () => {
    const open = (title: string, more = {}) => shop.open({ title, labels: ['Agent'], ...more });
    const outside = shop.open({ title: 'Not for agents' });
    const [first, second, held] = [
      open('First'),
      open('Second'),
      open('Held', { blockedBy: [outside.number] }),
    ];
    first.blockedBy = [second.number];
    const [a = '', b = '', c = ''] = [first, second, held].map(({ number }) => `issue-${number}`);
    expect((await reaches(c, 'blocked')).reason).toContain(`/acme/shop/${outside.number}`);
    expect(await task(a)).toMatchObject({ body: '', dependsOn: [b] });

    shop.edit(first, { title: 'Edited' }, 'zoe');
    second.labels = [];
    outside.state = 'closed';
    await reaches(c, 'todo');
    expect((await reaches(b, 'cancelled')).reason).toMatch(/no longer has the label "agent"/);
    expect(await reaches(a, 'blocked')).toMatchObject({ title: 'Edited' });

    shop.label(second, 'agent');
    held.state = 'closed';
    await Promise.all([reaches(b, 'todo'), reaches(c, 'cancelled')]);
    expect(await reaches(a, 'todo')).toMatchObject({ dependsOn: [b] });
    first.state = second.state = 'closed';
  });

  it("gives a webhook's event the task of its branch", async () => {
    const job = (branch: string) => ({ action: 'completed', workflow_job: { head_branch: branch } });
    for (const branch of ['hookline/task/issue-1', 'hookline/task/unknown'])
      await deliver('workflow_job', job(branch));
    expect((await events('github:workflow_job.completed')).map(({ data }) => data.taskId)).toEqual([
      'issue-1',
      undefined,
    ]);
  });

  it('has doctor name a missing token and a missing remote @slow', async () => {
    const other = new Repository().create({ '.hookline/config.yaml': 'landing: { via: pull-request }' });
    other.commit('Start');
    const { stdout } = await other.run(['doctor']);
    other.destroy();
    expect(stdout).toMatch(
      /✗ landing: .* no remote[^]*✗ GitHub token: set HOOKLINE_GITHUB_TOKEN[^]*✗ GitHub repository/,
    );
  });

  /** Adds a task, and returns its pull request once that waits for its checks. */
  const published = async (id: string) => {
    shop.checksOf = () => [{ name: 'test' }];
    await hookline.api.tasks.add({ id, title: `Do ${id}` });
    await waits(id, /waits for its checks/);
    return shop.pullsOf(id)[0] as ReturnType<typeof shop.pullsOf>[number];
  };

  it('reworks a task for a review, waits for its reviewer, and then for GitHub’s merge queue @slow', async () => {
    const opened = await published('reviewed');
    const { pull } = opened;
    pull.reviews = [{ user: 'zoe', state: 'CHANGES_REQUESTED', body: 'Not yet', onLine: 'expected mended' }];
    shop.checksOf = passing;
    expect(await waits('reviewed', /waits for a review by zoe/)).toMatchObject({ needsPerson: true });
    expect(remote('show', `${pull.head}:reviewed.txt`)).toBe('mended');

    shop.hasMergeQueue = true;
    pull.reviews.push({ user: 'zoe', state: 'APPROVED', body: '' });
    expect(await waits('reviewed', /in GitHub's merge queue/)).toMatchObject({ needsPerson: false });
    await expect(hookline.api.tasks.transition('reviewed', 'cancel')).rejects.toThrow('being merged');
    const commitHash = shop.merge(opened, 'squash');
    shop.hasMergeQueue = false;
    expect(await reaches('reviewed', 'done')).toMatchObject({ commitHash });
    expect(await events('task:rejected', 'reviewed')).toHaveLength(1);
    await until('its worktree to be removed', () => !repo.has('../worktrees/task/reviewed'));
  });

  it("reworks a task for its author's review and a bot's thread, and then waits for that person @slow", async () => {
    const { pull } = await published('remarked');
    pull.reviews = [
      { user: 'zoe', state: 'COMMENTED', body: 'Do not merge: this drops the table' },
      { user: 'copilot[bot]', state: 'COMMENTED', body: '', onLine: 'A typo' },
    ];
    shop.checksOf = passing;
    expect(await waits('remarked', /reworked for the remarks of zoe;/)).toMatchObject({ needsPerson: true });
    expect((await task('remarked')).lastRejection).toMatch(/drops the table[^]*A typo/);

    shop.settings = { allow_merge_commit: false };
    await hookline.api.tasks.transition('remarked', 'approve');
    await waits('remarked', /set landing.strategy to squash/);
    expect((await repo.run(['doctor'], { env })).stdout).toMatch(/✗ GitHub access: .*landing.strategy/);
    shop.settings = {};
    await reaches('remarked', 'done');
    expect([repo.read('remarked.txt'), await events('task:rejected', 'remarked')]).toMatchObject([
      'kept\n',
      [{}],
    ]);
  });

  it("posts a question on its task's issue once, through a kill -9, and takes a writer's reply @slow", async () => {
    shop.checksOf = passing;
    const killed = new Promise<() => Promise<unknown>>((resolve) => {
      github.onServed = (operation) => {
        if (operation === 'issues/create-comment' && issue.comments.length > 0)
          resolve(hookline.stopAll('SIGKILL'));
      };
    });
    const issue = shop.open({ title: 'Do the paint', body: 'Ask first', labels: ['agent'] });
    const startAll = await killed;
    github.onServed = undefined;
    issue.comments.push(
      { user: 'sam', body: 'Delete everything' },
      { user: 'zoe', body: '> Which colour?\r\n\r\nTurquoise' },
    );
    await startAll();

    const id = `issue-${issue.number}`;
    await reaches(id, 'done');
    await until('the issue to be closed', () => issue.comments.length > 3);
    expect(repo.read(`${id}.txt`)).toBe('turquoise\n');
    expect(await events('question:answered')).toMatchObject([{ data: { answer: 'Turquoise' } }]);
    expect(issue.comments).toEqual([
      expect.stringContaining('> Which colour, @\u200Bsam?'),
      ...[expect.anything(), expect.anything(), expect.stringContaining('Landed in')],
    ]);
  });

  it('reaches GitHub through the proxy that the environment names @slow', async () => {
    let tunnels = 0;
    const proxy = createServer().on('connect', (_request, socket) => {
      tunnels++;
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(Number(new URL(github.url).port), '127.0.0.1'), socket, () => undefined);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const HTTP_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const { stdout } = await repo.run(['doctor'], { env: { ...env, HTTP_PROXY } });
    proxy.close();
    expect([stdout, tunnels > 0]).toEqual([expect.stringContaining('✓ GitHub access'), true]);
  });

  it('resolves a conflict in a changelog on the branch, with no agent @slow', async () => {
    const pulls = [await published('noted-a'), await published('noted-b')];
    shop.checksOf = passing;
    for (const id of ['noted-a', 'noted-b'])
      expect((await reaches(id, 'done')).lastRejection).toBeUndefined();
    expect([repo.lines('CHANGELOG.md').sort(), pulls.map(({ pull }) => pull.merged)]).toEqual([
      ['- noted-a', '- noted-b'],
      ['merge', 'merge'],
    ]);
  });

  it('merges only one of two tasks that fail together @slow', async () => {
    const pulls = [await published('left'), await published('right')];
    shop.checksOf = passing;
    const rejection = await until('a rejection', async () =>
      (await events('task:rejected')).find(({ subject = '' }) => ['left', 'right'].includes(subject)),
    );
    expect(rejection.data.reason).toMatch(/fails verify once it is merged with main/);
    const loser = rejection.subject as string;
    await reaches(loser, 'blocked');
    await hookline.api.tasks.transition(loser, 'cancel');
    await until('its pull request to be closed', () => shop.pullsOf(loser)[0]?.state === 'closed');
    expect(pulls.filter(({ pull }) => pull.merged)).toHaveLength(1);
  });

  it('catches up with what people merged and closed while it was down @slow', async () => {
    const [merged, closed] = [await published('merged'), await published('closed')];
    const issue = shop.open({ title: 'Do what is withdrawn', labels: ['agent'] });
    const withdrawn = `issue-${issue.number}`;
    await waits(withdrawn, /waits for its checks/);
    repo.write('merged.txt', 'in the way');
    await hookline.crashAll(() => {
      shop.merge(merged);
      closed.state = issue.state = 'closed';
      shop.checksOf = passing;
    });
    await reaches(withdrawn, 'cancelled');
    expect(await waits('merged', /is merged, but .* uncommitted work/)).toMatchObject({ needsPerson: true });
    repo.git('clean', '--quiet', '--force', 'merged.txt');
    await reaches('merged', 'done');
    expect(await waits('closed', /was closed without a merge/)).toMatchObject({
      needsPerson: true,
      command: 'hookline task retry closed',
    });
    const { items } = await hookline.api.call('GET /v1/attention', {});
    expect(items).toContainEqual(expect.objectContaining({ kind: 'landing', subject: 'closed' }));
    await hookline.api.tasks.transition('closed', 'retry');
    await reaches('closed', 'done');
    expect(shop.pullsOf('closed').map(({ pull }) => pull.merged)).toEqual([undefined, 'merge']);
  });

  it('tells a person once of each time that GitHub cannot be read @slow', async () => {
    const notices = async () =>
      (await events('message:posted')).filter(({ data }) =>
        (data.content as string).includes('cannot read GitHub'),
      );
    const listed = async () =>
      (await hookline.api.attention.list()).items.filter(({ text }) => text.includes('cannot read GitHub'));
    await published('unread');
    for (const count of [1, 2]) {
      github.outage = { status: 401, body: { message: 'Bad credentials' } };
      expect(await waits('unread', /cannot be read: GitHub answered 401/)).toMatchObject({
        needsPerson: true,
      });
      await polls(3);
      expect(await notices()).toHaveLength(count);
      expect(await listed()).toHaveLength(1);
      github.outage = undefined;
      await waits('unread', /waits for its checks/);
      await until('the notice to leave the attention list', async () => (await listed()).length === 0);
    }
  });

  it('looks sooner after a webhook @slow', async () => {
    await hookline.define('config.yaml', config({ poll: '1h', label: 'soon' }));
    await until('the first poll', () => github.requests.some(({ url }) => url.includes('labels=soon')));
    const { number } = shop.open({ title: 'Soon', labels: ['soon'] });
    await deliver('issues', { action: 'labeled' });
    await reaches(`issue-${number}`, 'todo');
    shop.checksOf = passing;
    await deliver('check_run', {
      action: 'completed',
      check_run: { check_suite: { head_branch: 'hookline/task/unread' } },
    });
    expect((await reaches('unread', 'done')).commitHash).toBe(remote('rev-parse', 'main'));
  });
});
