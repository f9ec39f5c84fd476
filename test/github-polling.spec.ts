import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { Git, githubApiOf } from '#git';
import type { LandingEntry, MergeStep, PublishStep } from '#landing';
import { readGithub } from '../libs/github/src/git-worker/read-github.js';
import type { GithubReads } from '../libs/github/src/reads.js';
import { FakeGithub, GITHUB_TOKEN } from './harness/fake-github.js';
import { skipPausesBetweenWrites } from './harness/fast-writes.js';
import type { Check } from './harness/github-repository.js';
import { LandingSteps } from './harness/landing-steps.js';
import { Receiver } from './harness/receiver.js';
import { Repository } from './harness/repository.js';

/** What the git worker reads from GitHub, and its steps for a pull request, with no server around them. */

const [github, hookline, repo] = [new FakeGithub(), new Receiver(), new Repository()];
const { shop } = github;
const steps = new LandingSteps(repo);

async function read<Name extends keyof GithubReads>(
  name: Name,
  query: GithubReads[Name]['query'],
  limited = 0,
) {
  const git = new Git(repo.root, new AbortController().signal);
  const result = await readGithub(git, {
    name,
    query,
    limited,
    address: steps.github,
    secrets: ['DEPLOY_KEY'],
  });
  if ('error' in result) throw Object.assign(new Error(result.error), result);
  return result.answer;
}

beforeAll(async () => {
  Object.assign(process.env, { HOOKLINE_GITHUB_TOKEN: GITHUB_TOKEN, DEPLOY_KEY: 'hunter2' });
  skipPausesBetweenWrites();
  await Promise.all([github.start(), hookline.start()]);
  steps.github = { baseUrl: github.url, repository: 'acme/shop' };
  repo.create({ '.gitignore': '.hookline\n' }).commit('Start');
});
beforeEach(() => {
  shop.issues.length = github.served.length = 0;
  [github.refusal, shop.settings, shop.rules] = [undefined, {}, []];
});
afterEach(() => {
  expect(github.violations.splice(0)).toEqual([]);
});
afterAll(() => {
  github.stop();
  hookline.stop();
  repo.destroy();
});

const PULL = { head: 'topic', base: 'main', draft: false, reviewers: [] };

describe('issues', () => {
  const label = 'agent';
  const textOf = ({ number }: { number: number }) => read('text', { number, label });

  it('lists every page without the pull requests, and gets 304s while nothing changes', async () => {
    for (const pull of [undefined, PULL, undefined, undefined]) shop.open({ labels: [label], pull });
    shop.open({});
    const listed = await read('issues', { label });
    expect(listed.issues.map(({ number }) => number)).toEqual([1, 3, 4]);
    expect(await read('issues', { label })).toEqual(listed);
    expect(github.served.map(({ status }) => status)).toEqual([200, 200, 304, 304]);
  });

  it('says why an issue is not listed, if it is not', async () => {
    for (const issue of [{ labels: ['Agent'] }, { labels: [label], state: 'closed' }, {}]) shop.open(issue);
    const reasons = [1, 2, 3, 4].map(async (number) => (await read('absence', { number, label })).reason);
    expect(await Promise.all(reasons)).toEqual([
      undefined,
      'was closed',
      'no longer has the label "agent"',
      'was deleted',
    ]);
  });

  it('takes the text as it stood at the label, or as someone with write access left it', async () => {
    const issue = shop.open({ title: 'Draft', body: 'Draft', author: 'sam' });
    shop.edit(issue, { title: 'Seen', body: 'Seen\r\n' }, 'sam');
    shop.label(issue, label, 'tim');
    for (const by of ['sam', 'tim']) shop.edit(issue, { title: by, body: by }, by);
    expect(await textOf(issue)).toEqual({ title: 'Seen', body: 'Seen\n' });
    shop.edit(issue, { title: 'Better', body: '' }, 'zoe');
    shop.edit(issue, { title: 'Worse', body: 'Worse' }, 'sam');
    expect(await textOf(issue)).toEqual({ title: 'Better', body: '' });
    shop.label(issue, label);
    expect(await textOf(issue)).toEqual({ title: 'Worse', body: 'Worse' });
  });

  it('refuses a text that nobody with access can have seen', async () => {
    expect(await textOf(shop.open({ labels: [label], author: 'sam' }))).toEqual({
      refusal: expect.stringContaining('its author, sam'),
    });
    const issue = shop.open({ body: 'Seen', author: 'sam' });
    shop.label(issue, label);
    for (let edits = 0; edits < 100; edits++) shop.edit(issue, { body: 'Unseen' }, 'sam');
    expect(await textOf(issue)).toEqual({
      refusal: expect.stringContaining('no longer has the earlier text'),
    });
  });

  it('says how long a rate limit lasts', async () => {
    github.replies.push({ status: 403, headers: { 'retry-after': '90' } });
    await expect(read('issues', { label })).rejects.toMatchObject({ retryAfter: 90_000 });
  });
});

describe('a pull request', () => {
  const readiness = async () =>
    (await read('pullRequest', { number: 1, head: 'head-sha', answered: [104] })).readiness;

  it('is unknown while `mergeable` is null, and has its open checks of both kinds', async () => {
    shop.open({ pull: PULL });
    shop.checksOf = () => [
      { name: 'lint', conclusion: 'cancelled' },
      { name: 'lint', conclusion: 'skipped' },
      { name: 'build' },
      { name: 'deploy', conclusion: 'action_required' },
      { name: 'ci/old', conclusion: 'error', isStatus: true },
      { name: 'ci/old', conclusion: 'success', isStatus: true },
      { name: 'ci/other', conclusion: 'error', isStatus: true },
    ];
    expect((await readiness())?.mergeState).toBe('unknown');
    expect(await readiness()).toMatchObject({
      mergeState: 'clean',
      checks: [
        { name: 'CI', state: 'pending' },
        { name: 'build', state: 'pending' },
        { name: 'deploy', state: 'stopped' },
        { name: 'ci/other', state: 'failed', failsOnTarget: true },
      ],
    });
  });

  it('has the requests for changes that stand, by those with write access, with secrets masked', async () => {
    Object.assign(shop.roles, { ann: 'write', bob: 'admin' });
    const review = (user: string, state = 'CHANGES_REQUESTED') => ({
      user,
      state,
      body: 'No',
      onLine: 'hunter2?',
    });
    const reviews = [
      review('ann'),
      review('ann', 'APPROVED'),
      review('sam'),
      review('zoe'),
      review('bob'),
      review('zoe', 'COMMENTED'),
    ];
    shop.open({ pull: { ...PULL, reviews } });
    expect((await readiness())?.changeRequests).toEqual([
      { id: 103, reviewer: 'zoe', comments: 'No\napp.sh:3: ***?' },
      { id: 104, reviewer: 'bob' },
    ]);
  });

  const FAILED: Check = { name: 'test', conclusion: 'failure', log: 'the log' };
  const PASSED: Check = { name: 'test', conclusion: 'success' };
  const failed = (more = {}) => ({ name: 'test', state: 'failed', ...more });

  it.each<[string, Check[], Check[], object[]]>([
    ['an invalid workflow', [{ ...FAILED, isEmptyRun: true }], [], [{ name: 'CI', state: 'failed' }]],
    [
      'a run that was cancelled early',
      [{ name: '', conclusion: 'cancelled', isEmptyRun: true }],
      [],
      [{ state: 'stopped' }],
    ],
    ['a later run that passed', [FAILED, { ...PASSED, run: 1 }], [], []],
    [
      'a later run with no job yet',
      [FAILED, { name: '', run: 1, isEmptyRun: true }],
      [],
      [{ state: 'pending' }],
    ],
    ['a later run that skipped it', [FAILED, { ...PASSED, conclusion: 'skipped', run: 1 }], [], [failed()]],
    [
      "another workflow's job of that name",
      [FAILED, { ...PASSED, workflow: 'Docs', run: 1 }],
      [],
      [failed()],
    ],
    ['a target that is still running', [FAILED], [{ name: 'test' }], [failed({ isRunningOnTarget: true })]],
    [
      'another workflow that fails the target',
      [FAILED],
      [{ ...FAILED, workflow: 'Docs' }],
      [failed({ failsOnTarget: false })],
    ],
  ])('judges its checks by %s', async (_, own, onTarget, expected) => {
    shop.open({ pull: PULL });
    const tips = jest
      .spyOn(shop, 'tipOf')
      .mockImplementation((branch) => (branch === 'main' ? 'tip' : 'head-sha'));
    shop.checksOf = (commit) => (commit === 'tip' ? onTarget : own);
    const found = await readiness();
    tips.mockRestore();
    expect(found?.checks).toMatchObject(expected);
  });

  it('reads the jobs where the token may not read checks, and does without a log that cannot be had', async () => {
    shop.open({
      pull: { ...PULL, queued: undefined, removal: { reason: '', beforeCommit: { oid: 'queued' } } },
    });
    shop.checksOf = (commit) => (commit === 'queued' ? [FAILED] : []);
    const report = () => read('pullRequest', { number: 1, head: 'head-sha', wantsQueue: true });
    github.refusal = {
      url: /check-runs/,
      status: 403,
      body: { message: 'Resource not accessible by personal access token' },
    };
    expect(await report()).toMatchObject({
      queue: { checks: [failed({ details: expect.stringContaining('the log') })] },
      readiness: { hasHiddenChecks: true },
    });
    github.refusal = { url: /^\/logs/, status: 503 };
    expect((await report()).queue?.checks).toMatchObject([
      failed({ details: expect.stringMatching(/^http/) }),
    ]);
  });

  it("has its author's reviews, a bot's request for changes, and the open threads of both", async () => {
    const comment = (user: string, more = {}) => ({
      user,
      state: 'COMMENTED',
      body: '',
      onLine: user,
      ...more,
    });
    const reviews = [
      comment('zoe', { body: 'Do not merge', onLine: undefined }),
      comment('zoe', { isResolved: true }),
      comment('copilot[bot]', { body: 'An overview' }),
      comment('sam'),
      { user: 'rabbit[bot]', state: 'CHANGES_REQUESTED', body: 'No' },
    ];
    shop.open({ pull: { ...PULL, reviews } });
    expect(await readiness()).toMatchObject({
      changeRequests: [{ reviewer: 'rabbit[bot]' }],
      remarks: [
        { author: 'zoe', isByBot: false, text: 'Do not merge' },
        { author: 'copilot[bot]', isByBot: true, text: 'app.sh:3: copilot[bot]' },
      ],
    });
  });

  it("says which of the branch's rules are unmet, and which merge methods are forbidden", async () => {
    shop.open({ pull: { ...PULL, mergeState: 'blocked', needsApproval: true } });
    shop.checksOf = () => [PASSED];
    const required = [{ context: 'test' }, { context: 'build' }];
    shop.rules = [
      { type: 'required_linear_history' },
      {
        type: 'required_status_checks',
        parameters: { required_status_checks: required, strict_required_status_checks_policy: false },
      },
    ];
    await readiness();
    expect(await readiness()).toMatchObject({
      forbidden: ['merge'],
      unmet: { checks: ['build'], needsApproval: true },
    });
  });

  it("waits at GraphQL's rate limit, which is a 200, and longer at each limit in a row", async () => {
    shop.open({ pull: PULL });
    github.refusal = {
      url: /graphql/,
      status: 200,
      body: { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] },
    };
    const query = { number: 1, wantsQueue: true };
    await expect(read('pullRequest', query)).rejects.toMatchObject({ retryAfter: 60_000 });
    await expect(read('pullRequest', query, 2)).rejects.toMatchObject({ retryAfter: 240_000 });
  });
});

describe('the steps of a pull request', () => {
  let remote: (...args: string[]) => string;
  const run = async (step: Parameters<LandingSteps['run']>[0]) => {
    const { output, error } = await steps.run(step, { api: hookline.url });
    return output ?? { error };
  };
  const publish = (entry: LandingEntry, more: Partial<PublishStep> = {}) =>
    run({ step: 'publish', target: 'main', body: '', ...entry, ...more });
  const merge = (head: string, more: Partial<MergeStep> = {}) =>
    run({
      step: 'merge',
      subject: 'amended',
      title: 'A',
      commit: head,
      target: 'main',
      repository: 'acme/shop',
      number: 1,
      url: '',
      head,
      strategy: 'squash',
      ...more,
    });
  /** Someone else commits a file on the remote's branch. */
  const pushTo = (branch: string, file: string) => {
    const script = `git fetch -q origin ${branch} && git worktree add -q --detach ../other FETCH_HEAD && cd ../other &&
      echo other > ${file} && git add . && git commit -qm Other && git push -q origin HEAD:${branch} && git worktree remove .`;
    repo.git('-c', `alias.other=!${script}`, 'other');
    return remote('rev-parse', branch);
  };

  beforeAll(() => {
    shop.git = remote = repo.addRemote();
    repo.git('push', '--quiet', 'origin', 'main');
  });

  it("overwrites its own push with amended work, but never someone else's", async () => {
    const task = await steps.task('amended', 'echo 1 > a.txt');
    const submit = async () => ({
      subject: 'amended',
      title: 'A',
      commit: (await steps.submit('amended')).output?.commitHash as string,
    });
    const first = await submit();
    expect(await publish(first)).toMatchObject({ result: 'published', number: 1, head: first.commit });
    task.sh('git commit --quiet --amend --message Again');
    const second = await submit();
    expect(await publish(second, { pushed: first.commit })).toMatchObject({ number: 1, head: second.commit });

    const theirs = pushTo('hookline/task/amended', 'theirs.txt');
    expect(await publish(second, { pushed: second.commit })).toEqual({ result: 'foreign' });
    expect((await merge(second.commit)).error).toMatch(/409: Head branch was modified/);
    await run({ step: 'update', target: 'main', subject: 'amended', fetch: 'hookline/task/amended' });
    expect(await publish(await submit(), { pushed: second.commit })).toMatchObject({
      number: 1,
      head: theirs,
    });
  });

  it('brings a branch up to date, merges it once and only onto the verified tip, and pulls the merge', async () => {
    const entry = await steps.entry('behind', 'echo 1 > b.txt');
    const [old, base] = [remote('rev-parse', 'main'), pushTo('main', 'new.txt')];
    const head = (await publish(entry, { withTarget: true })).head as string;
    expect(remote('log', '-1', '--format=%P', head)).toBe(`${entry.commit} ${base}`);
    expect(await publish(entry)).toMatchObject({ head });

    expect(await merge(head, { base: old })).toEqual({ result: 'outdated' });
    github.spoilNextWrite = { status: 502 };
    const { commitHash } = await merge(head, { base });
    expect([commitHash, github.calls('pulls/merge').length]).toEqual([remote('rev-parse', 'main'), 1]);
    expect(await run({ step: 'pull', target: 'main', commit: commitHash as string })).toMatchObject({
      result: 'moved',
    });
    expect(remote('log', '-1', '--format=%B', 'main')).toMatch(/^A \(#1\)\n\n[^]*Hookline-Task: amended\n/);
    expect([repo.git('rev-parse', 'main'), repo.read('b.txt')]).toEqual([commitHash, '1\n']);
  });

  it("leaves a conflict with the remote's target marked in the worktree", async () => {
    const task = await steps.task('clash', 'echo mine > c.txt');
    const commit = (await steps.submit('clash')).output?.commitHash as string;
    pushTo('main', 'c.txt');
    expect(await publish({ subject: 'clash', title: 'C', commit }, { withTarget: true })).toEqual({
      result: 'conflict',
      files: ['c.txt'],
    });
    await run({ step: 'update', target: 'main', subject: 'clash', fetch: 'main' });
    expect(task.sh('cat c.txt')).toMatch(/^<<<<<<<[^]*other/);
  });

  it('takes a commit that the user has removed from the target off the pull request, before any merge', async () => {
    repo.commit('Oops', { 'creds.env': 'KEY=1\n' });
    const entry = await steps.entry('leaky', 'echo 1 > e.txt');
    await publish(entry);
    repo.git('reset', '--quiet', '--hard', 'HEAD^');
    expect(await merge(entry.commit, { subject: 'leaky' })).toEqual({ result: 'republish' });
    const head = (await publish(entry, { pushed: entry.commit })).head as string;
    expect(remote('log', '--format=', '--name-only', `main..${head}`)).toBe('e.txt');
    expect(await publish(entry, { pushed: entry.commit })).toMatchObject({ head });
  });

  it('pushes to a fork, and takes the target from the remote that it tracks', async () => {
    const entry = await steps.entry('forked', 'echo 1 > f.txt');
    const fork = repo.path('../fork.git');
    repo.git('init', '--quiet', '--bare', fork);
    repo.git('remote', 'add', 'fork', 'https://fork.invalid/zoe/shop.git');
    repo.git('config', `url.${fork}.insteadOf`, 'https://fork.invalid/zoe/shop.git');
    repo.git('config', 'remote.pushDefault', 'fork');
    // The fake keeps the branches of a fork in its one repository.
    repo.script('../fork.git/hooks/post-receive', `git push --quiet --all '${repo.path('../origin.git')}'`);
    const published = await publish(entry);
    repo.git('remote', 'remove', 'fork');
    expect(published).toMatchObject({ result: 'published' });
    expect(shop.issues[0]?.pull?.head).toBe('zoe:hookline/task/forked');
  });

  it('names the setting when GitHub refuses the merge method', async () => {
    const entry = await steps.entry('refused', 'echo 1 > g.txt');
    await publish(entry);
    shop.settings = { allow_merge_commit: false };
    expect((await merge(entry.commit, { subject: 'refused', strategy: 'merge' })).error).toMatch(
      /405: .*set landing.strategy/,
    );
  });

  it("gives GitHub's merge queue only the approved commit", async () => {
    const entry = await steps.entry('queued', 'echo 1 > d.txt');
    await publish(entry);
    shop.hasMergeQueue = true;
    expect((await merge(remote('rev-parse', 'main'))).error).toMatch(/merge queue refused it/);
    expect([await merge(entry.commit), await merge(entry.commit)]).toEqual(
      Array(2).fill({ result: 'enqueued' }),
    );
    expect([shop.issues[0]?.pull?.queued, github.calls('pulls/merge-async').length]).toEqual([
      entry.commit,
      2,
    ]);
  });
});

it.each([
  ['git@github.com:acme/shop.git', 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/acme/shop', 'https://api.github.com'],
  ['https://zoe:secret@code.acme.test:8443/acme/shop.git', 'https://code.acme.test:8443/api/v3'],
  ['ssh://git@code.acme.test:2222/acme/shop.git', 'https://code.acme.test/api/v3'],
  ['https://acme.ghe.com/acme/shop', 'https://api.acme.ghe.com'],
  ['git@gitlab.com:acme/shop.git', expect.stringContaining('set github.baseUrl')],
])('sends the token for the origin %s only to its own host', async (origin, api) => {
  const other = new Repository().create();
  other.git('remote', 'add', 'origin', origin);
  const found = await githubApiOf(undefined, new Git(other.root, new AbortController().signal)).catch(String);
  other.destroy();
  expect(found).toEqual(api);
});
