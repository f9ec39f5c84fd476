import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { githubExecutor } from '#actions/github';
import { FakeGithub, GITHUB_TOKEN } from './harness/fake-github.js';
import { skipPausesBetweenWrites } from './harness/fast-writes.js';
import { performed } from './harness/perform.js';
import type { Occasion } from './harness/perform.js';
import { Receiver } from './harness/receiver.js';
import { Repository } from './harness/repository.js';

const [github, hookline, repo] = [new FakeGithub(), new Receiver(), new Repository()];

const run = (action: object, occasion?: Occasion) =>
  performed(githubExecutor, repo.root, action, {
    config: { github: { baseUrl: `${github.url}/` } },
    api: hookline.url,
    ...occasion,
  });
const openIssue = (title = 'Bug') => run({ operation: 'create-issue', titleTemplate: title });
const openPull = () => run({ operation: 'create-pr', titleTemplate: 'Login', head: 'login' });

const fastClock = skipPausesBetweenWrites();

beforeAll(async () => {
  repo.create().git('remote', 'add', 'origin', 'git@github.example:acme/shop.git');
  await Promise.all([github.start(), hookline.start()]);
});
beforeEach(() => {
  process.env.HOOKLINE_GITHUB_TOKEN = GITHUB_TOKEN;
  github.issues.length = github.shop.releases.length = hookline.requests.length = 0;
});
afterEach(() => {
  expect(github.violations.splice(0)).toEqual([]);
});
afterAll(() => {
  github.stop();
  hookline.stop();
  repo.destroy();
});

it("holds the fake's client to GitHub's description", async () => {
  const headers = { authorization: `token ${GITHUB_TOKEN}` };
  await fetch(`${github.url}/repos/acme/shop/issues`, {
    method: 'POST',
    headers,
    body: '{"body":"no title"}',
  });
  expect(github.violations.splice(0)).toEqual([expect.stringContaining("required property 'title'")]);
});

it("takes an issue through its life, in the origin remote's repository", async () => {
  const data = { feature: 'a "b" & c', number: 1, tags: ['ui', 'needs/triage'] };
  const created = await run(
    { operation: 'open-issue', titleTemplate: 'Fix {feature}', bodyTemplate: 'Soon', labels: 'bug' },
    { data },
  );
  expect(created.output).toEqual({ number: 1, url: `${github.url}/acme/shop/1` });
  for (const action of [
    { operation: 'update-issue', bodyTemplate: 'Now' },
    { operation: 'add-label', labels: '{{tags}}' },
    { operation: 'remove-label', labelName: 'Needs/Triage' },
    { operation: 'remove-label', labelName: 'needs/triage' },
    { operation: 'assign-issue', assignees: ['@zoe'] },
    { operation: 'add-comment', bodyTemplate: 'Done' },
    { operation: 'close-issue' },
  ]) {
    expect(await run({ issueNumber: '{{number}}', ...action }, { data })).toMatchObject({
      status: 'succeeded',
      output: { number: 1 },
    });
  }
  expect(github.issues).toMatchObject([
    {
      title: 'Fix a "b" & c',
      body: 'Now',
      state: 'closed',
      labels: ['bug', 'ui'],
      assignees: ['zoe'],
      comments: [expect.stringMatching(/^Done\n\n<!--/)],
    },
  ]);
});

it('opens a pull request from the current branch to the default one, has it reviewed, and merges it once', async () => {
  repo.git('switch', '--quiet', '--create', 'feature/login');
  expect((await run({ operation: 'create-pr', titleTemplate: 'Login', draft: true })).output).toMatchObject({
    number: 1,
  });
  const data = { prNumber: 1 };
  await run({ operation: 'request-review', reviewers: ['zoe', '@acme/core'] }, { data });
  for (const attempt of [1, 2])
    expect(
      (await run({ operation: 'merge-pr', mergeMethod: 'squash' }, { data, attempt })).output,
    ).toMatchObject({ commitHash: 'merged-sha' });
  expect(github.issues[0]?.pull).toEqual({
    head: 'feature/login',
    base: 'main',
    draft: true,
    merged: 'squash',
    mergeCommit: 'merged-sha',
    reviewers: ['zoe', 'team core'],
  });
});

it('finds the pull request that is open already, and reports it under one id', async () => {
  await openPull();
  expect((await openPull()).output).toMatchObject({
    number: 1,
    note: 'a pull request from login was open already',
  });
  const event = {
    id: 'github:acme/shop#1:opened',
    type: 'git:pull-request-created',
    data: { prNumber: 1, branch: 'login' },
  };
  expect(hookline.requests.map(({ body }) => JSON.parse(body) as object)).toMatchObject([event, event]);

  await run({ operation: 'close-pr', prNumber: 1 });
  expect((await run({ operation: 'merge-pr', prNumber: '#1' })).error).toMatch(
    /^GitHub answered 405: Pull Request is not mergeable/,
  );
  expect((await openPull()).output).toMatchObject({ number: 2 });
});

it.each([
  ['an issue', { operation: 'create-issue', titleTemplate: 'Once' }, () => github.issues.slice(3)],
  [
    'a comment',
    { operation: 'add-comment', issueNumber: 1, bodyTemplate: 'Once' },
    () => github.issues[0]?.comments,
  ],
  [
    'a pull request',
    { operation: 'create-pr', titleTemplate: 'Once', head: 'once' },
    () => github.issues.slice(3),
  ],
  [
    'a draft release',
    { operation: 'create-release', tagName: 'v1', releaseName: 'One', draft: true },
    () => github.shop.releases,
  ],
])(
  'makes %s once when the answer is a 502, and once more for no later attempt',
  async (_what, action, made) => {
    for (const title of ['a', 'b', 'c']) await openIssue(title);
    github.spoilNextWrite = { status: 502 };
    const first = await run(action, { job: 'execution/1' });
    expect(first.status).toBe('succeeded');
    expect(await run(action, { job: 'execution/1', attempt: 2 })).toEqual(first);
    expect(made()).toHaveLength(1);
  },
);

it.each([
  [{ status: 429, headers: { 'retry-after': '7' } }, 7000],
  [{ status: 403, body: { message: 'You have exceeded a secondary rate limit' } }, 60_000],
  [{ status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' } }, 1000],
])('is postponed by the rate limit %j', async (reply, retryAfter) => {
  github.replies.push(reply);
  expect(await openIssue()).toMatchObject({ status: 'failed', postponed: true, retryAfter });
});

it("merges only the event's commit, or the one that it is given", async () => {
  await openPull();
  const data = { prNumber: 1, commitHash: 'before-the-last-push' };
  expect((await run({ operation: 'merge-pr' }, { data })).error).toMatch(/409: Head branch was modified/);
  expect(await run({ operation: 'merge-pr', commitHash: 'head-sha' }, { data })).toMatchObject({
    status: 'succeeded',
  });
});

it("tags a release at the event's commit", async () => {
  await run({ operation: 'create-release', tagName: 'v1' }, { data: { commitHash: 'abc' } });
  await run(
    { operation: 'create-release', tagName: 'v2', commitHash: 'def' },
    { data: { commitHash: 'abc' } },
  );
  await run({ operation: 'create-release', tagName: 'v3' });
  expect(github.shop.releases.map((release) => release.target_commitish)).toEqual(['abc', 'def', undefined]);
});

it('warns of the labels and assignees that GitHub drops without push access', async () => {
  github.shop.roles.zoe = 'read';
  const { output } = await run({
    operation: 'create-issue',
    titleTemplate: 'Bug',
    labels: 'bug',
    assignees: 'tim',
  });
  github.shop.roles.zoe = 'write';
  expect(output?.warning).toMatch(/#1 without label "bug", assignee tim; the token needs push access/);
});

it('says why it failed', async () => {
  await openIssue();
  const errorOf = async (action: object, data = {}) => (await run(action, { data })).error;
  expect(await errorOf({ operation: 'close-issue', issueNumber: 9 })).toMatch(
    /404.*check the repository and the number/,
  );
  expect(await errorOf({ operation: 'close-issue' })).toBe('give "issueNumber", since this event has none');
  expect(await errorOf({ operation: 'close-issue', issueNumber: '{{n}}' }, { n: '1/lock' })).toMatch(
    /must be a number/,
  );
  expect(
    await errorOf({ operation: 'close-issue', issueNumber: 1, repository: '{{r}}' }, { r: 'acme/..' }),
  ).toMatch(/OWNER\/NAME/);
  expect(await errorOf({ operation: 'assign-issue', issueNumber: 1, assignees: 'stranger' })).toMatch(
    /did not assign stranger/,
  );
  github.replies.push({ status: 403, body: { message: 'Resource not accessible' } });
  expect(await openIssue()).toEqual({
    status: 'failed',
    error: expect.stringMatching(/^GitHub answered 403: Resource not accessible; give the token/),
  });
  for (const name of ['HOOKLINE_GITHUB_TOKEN', 'GITHUB_TOKEN', 'GH_TOKEN']) process.env[name] = '';
  expect(await openIssue()).toMatchObject({
    error: expect.stringMatching(/^missing dependency: set HOOKLINE_GITHUB_TOKEN/),
    permanent: true,
  });
});

it('sends writes a second apart', async () => {
  fastClock.mockRestore();
  await Promise.all([openIssue(), openIssue()]);
  const [first = 0, second = 0] = github.served.slice(-2).map(({ time }) => time);
  expect(second - first).toBeGreaterThanOrEqual(1000);
});
