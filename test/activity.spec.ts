import { createHmac, randomUUID } from 'node:crypto';
import { chmodSync, cpSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import type { HooklineEvent, JsonObject } from '#contracts';
import type { Receipt } from '#engine/api';
import { collect } from '#sdk';
import { PACKAGE_DIR } from '#workspace';
import { Deployment } from './harness/deployment.js';
import { FakeGithub, GITHUB_TOKEN } from './harness/fake-github.js';
import { sized } from './harness/full-run.js';
import { modesOf } from './harness/in-each-mode.js';
import { waitFor } from './harness/processes.js';
import { Receiver } from './harness/receiver.js';
import { until } from './harness/until.js';

const SECRET = 'secret-of-the-webhook';
const EXAMPLES = createRequire(import.meta.url)('@octokit/webhooks-examples') as {
  name: string;
  examples: JsonObject[];
}[];
const OPENED = EXAMPLES.find(({ name }) => name === 'pull_request')?.examples.find(
  ({ action }) => action === 'opened',
) as JsonObject;

const exportedHook = (name: string, type: string, conditions: object, action: object) => ({
  ...{ id: 'not-a-uuid', name, enabled: true, trigger: { type, conditions }, action },
  ...{ createdAt: 1, modifiedAt: 1, executionCount: 4 },
});
const spec = (status: string) => `# Login\r\n\r\n**Status**: ${status}  \\\r\n`;

const files = {
  '.gitignore': 'tmp/\nnotes/*.log\n.hookline/config.yaml\n',
  '.github/agents/code-reviewer.agent.md': 'Review this: $ARGUMENTS',
  'specs/001-user-login/spec.md': spec('Draft'),
  'notes/old.md': 'old',
  '.hookline/config.yaml': 'watch: [bulk/]',
  '.hookline/hooks/exported.json': JSON.stringify([
    exportedHook(
      'Clarify',
      'spec-status-change',
      { oldStatus: 'draft', newStatus: 'ready-for-review' },
      { type: 'agent', params: { command: '/speckit.clarify' } },
    ),
    exportedHook(
      'Commit',
      'spec-status-change',
      { oldStatus: 'in-review', newStatus: 'approved' },
      {
        type: 'git',
        params: {
          operation: 'commit',
          messageTemplate: 'Approve {feature}\n\n{specId} by $changeAuthor',
          pushToRemote: true,
        },
      },
    ),
    exportedHook(
      'Review',
      'git-operation',
      { operation: 'pull-request-created' },
      {
        type: 'custom',
        params: {
          agentId: 'local:code-reviewer',
          arguments: 'PR #{prNumber} for {branch}',
          cliOptions: { temperature: 0.7 },
        },
      },
    ),
  ]),
  '.hookline/hooks/files.yaml': `
    - name: slow
      trigger: file:created
      when: { fileName: 'notes/**' }
      actions: [{ type: command, command: '${waitFor('tmp/go')}' }]
    - name: rewrite
      trigger: file-change
      when: { fileName: loop.txt }
      actions: [{ type: command, command: 'echo more >> {{fileName}}' }]
    - name: ping-pong
      trigger: file-change
      when: { fileName: 'game/*' }
      actions: [{ type: command, command: 'if [ {{baseName}} = ping ]; then echo >> game/pong; else echo >> game/ping; fi' }]
    - name: breed
      trigger: file:created
      when: { fileName: 'brood/*' }
      actions: [{ type: command, command: 'touch {{fileName}}x' }]
    - name: elaborate
      trigger: { agent: speckit, operation: plan }
      actions: [{ type: command, command: 'echo More. >> specs/{{specId}}/plan.md' }]
    - name: report
      trigger: bug:found
      actions: [{ type: github, operation: create-issue, titleTemplate: Bug }]
  `,
};

const [github, chat] = [new FakeGithub(), new Receiver()];
beforeAll(() => Promise.all([github.start(), chat.start()]));
afterAll(() => {
  github.stop();
  chat.stop();
});

describe.each(modesOf('distributed'))('%s', (mode) => {
  const env = {
    HOOKLINE_GITHUB_WEBHOOK_SECRET: SECRET,
    HOOKLINE_GITHUB_TOKEN: GITHUB_TOKEN,
    CHAT_WEBHOOK_URL: '',
  };
  const hookline = new Deployment(mode, { files, env, usesGit: true, sharesServers: true });
  const { repo } = hookline;
  let remote: (...args: string[]) => string;

  const events = async (type: string, subject?: string) =>
    (await collect((page) => hookline.api.events.list({ ...page, type, subject }))).items;
  const arrived = (count: number, type: string, subject?: string) =>
    until(`${count} of ${type}`, async () => {
      const found = await events(type, subject);
      return found.length >= count && found;
    });
  /** Changes are recorded in order, so once this one is, no earlier one is still to come. */
  const flush = async (path = `bulk/${randomUUID()}`) => {
    repo.write(path, path);
    await arrived(1, 'file:created', path);
  };
  const configure = (more = '') =>
    hookline.define(
      'config.yaml',
      `${more || 'runners:\n'}  echo: { command: [cat] }\ndefaultRunner: echo\nwatch: [bulk/]\nlimits: { repeats: 3 }\ngithub: { baseUrl: '${github.url}', repository: acme/shop }`,
    );
  const deliver = async (
    name: string,
    payload: object | string,
    { id = randomUUID(), secret = SECRET } = {},
  ) => {
    const body = typeof payload === 'string' ? payload : JSON.stringify(payload, undefined, 1);
    const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    const headers = { 'x-github-event': name, 'x-github-delivery': id, 'x-hub-signature-256': signature };
    const response = await fetch(`${hookline.api.connection.url}/v1/webhooks/github`, {
      method: 'POST',
      headers,
      body,
    });
    return { status: response.status, ...((await response.json()) as Receipt & { detail?: string }) };
  };

  beforeAll(async () => {
    env.CHAT_WEBHOOK_URL = `${chat.url}/chat`;
    github.issues.length = chat.requests.length = 0;
    await hookline.start();
    await configure();
    repo.commit('Start');
    remote = repo.addRemote();
  });
  afterAll(() => hookline.destroy());

  describe('specs', () => {
    const PATH = 'specs/001-user-login/spec.md';
    const setStatus = async (status: string, nth: number) => {
      repo.write(PATH, spec(status));
      return (await arrived(nth, 'spec:status-changed'))[nth - 1] as HooklineEvent;
    };

    it('runs an agent when a status line is edited, and nothing for the first scan', async () => {
      const changed = await setStatus('Ready for Review', 1);
      expect(changed.data).toEqual({
        ...{ specId: '001-user-login', specPath: PATH, feature: 'user-login', branch: 'main' },
        ...{ oldStatus: 'draft', newStatus: 'ready-for-review', changeAuthor: 'Zoë Tester' },
      });
      const [clarify] = await hookline.settled(changed);
      expect(clarify?.actions[0]?.output?.answer).toMatch(/^\/speckit\.clarify/);
      expect(await events('spec:step-completed')).toMatchObject([
        { causationid: changed.id, data: { operation: 'clarify', specId: '001-user-login' } },
      ]);
      expect(await events('file:*')).toEqual([]);
    });

    it('commits and pushes an approved spec, and nothing beside it', async () => {
      await setStatus('In Review', 2);
      repo.write('unrelated.txt', 'mine');
      expect(await hookline.settled(await setStatus('APPROVED', 3))).toMatchObject([
        { hookName: 'Commit', status: 'succeeded' },
      ]);
      expect(remote('show', '--name-only', '--format=%B', 'main')).toMatch(
        /^Approve user-login\n\n001-user-login by Zoë Tester\n\nHookline-Cause: execution\/\S+\n+specs\/001-user-login\/spec.md$/,
      );
    });

    it("completes a step when its file is written, and not again for its own hook's edit or a return to an earlier text", async () => {
      repo.write('specs/001-user-login/plan.md', 'A plan.\n');
      await hookline.settled((await arrived(2, 'spec:step-completed'))[1] as HooklineEvent);
      expect(repo.read('specs/001-user-login/plan.md')).toBe('A plan.\nMore.\n');
      repo.write('specs/001-user-login/plan.md', 'A plan.\n');
      repo.write('specs/001-user-login/checklists/ux.md', '- [ ] Looks right');
      const steps = await arrived(3, 'spec:step-completed');
      expect(steps.map(({ data }) => data.operation)).toEqual(['clarify', 'plan', 'checklist']);
    });
  });

  describe('files', () => {
    it('gives one event for a save by rename and a save of the same bytes, and none for what is not watched', async () => {
      repo.write('notes/.old.md.swp', 'new');
      renameSync(repo.path('notes/.old.md.swp'), repo.path('notes/old.md'));
      await arrived(1, 'file:changed');
      for (const path of ['notes/old.md', 'notes/debug.log', 'tmp/loop.txt', 'elsewhere.md'])
        repo.write(path, 'new');
      await flush('bulk/first');
      rmSync(repo.path('notes/old.md'));
      expect(await arrived(3, 'file:*')).toMatchObject([
        {
          type: 'file:changed',
          subject: 'notes/old.md',
          user: 'Zoë Tester',
          data: { fileName: 'notes/old.md', baseName: 'old.md' },
        },
        { subject: 'bulk/first' },
        { type: 'file:deleted', subject: 'notes/old.md' },
      ]);
    });

    it('runs a slow hook for each of five files that are written, copied or moved in', async () => {
      repo.write('notes/1.md', '1');
      await until(
        'the hook to run',
        async () => (await hookline.executions('slow'))[0]?.status === 'running',
      );
      for (const path of ['notes/2 é.md', 'tmp/3.md', 'tmp/folder/5.md']) repo.write(path, path);
      renameSync(repo.path('tmp/3.md'), repo.path('notes/3.md'));
      cpSync(repo.path('notes/1.md'), repo.path('notes/4.md'));
      renameSync(repo.path('tmp/folder'), repo.path('notes/folder'));
      await until('five executions', async () => (await hookline.executions('slow')).length === 5);
      repo.write('tmp/go', '');
      await hookline.idle();
      expect(await hookline.api.hooks.get('slow')).toMatchObject({ executionCount: 5 });
    });

    it('stops a hook that rewrites its own file, and two that write each other', async () => {
      repo.write('loop.txt', 'start\n');
      const stopped = (hook: string) =>
        until('the loop limit', async () =>
          (await hookline.executions(hook)).find(({ status }) => status === 'skipped'),
        );
      expect((await stopped('rewrite')).error).toMatch(/^loop limit: it has run 3 times.*rewrite → rewrite/);
      expect(repo.lines('loop.txt')).toHaveLength(4);
      repo.write('game/ping', '');
      expect((await stopped('ping-pong')).error).toMatch(/^loop limit/);
    });

    it('stops a hook that makes a new file on each run', async () => {
      repo.write('brood/x', '');
      const stopped = await until('the loop limit', async () =>
        (await hookline.executions('breed')).find(({ status }) => status === 'skipped'),
      );
      expect(stopped.error).toMatch(/^loop limit: it has run 3 times.*breed → breed/);
    });

    it("follows an edit to the repository's info/exclude", async () => {
      repo.write('.git/info/exclude', '*.bak\n');
      await flush();
      await flush();
      repo.write('bulk/a.bak', '');
      await flush();
      expect(await events('file:*', 'bulk/a.bak')).toEqual([]);
    });

    it('notices an agent file in a new subfolder, and its removal', async () => {
      const isListed = async () =>
        (await hookline.api.agents.list()).items.some(({ id }) => id === 'local:deep');
      repo.write('.claude/agents/web/ui/reviewer.md', '---\nname: deep\n---\n');
      await until('the agent', isListed);
      rmSync(repo.path('.claude/agents/web'), { recursive: true });
      await until('the agent to go', async () => !(await isListed()));
    });

    it('watches what a new hook names at once, and gives no event for an old file', async () => {
      const when = { fileName: ['elsewhere.md', 'unrelated.txt'] };
      const { createdAt } = await hookline.api.hooks.create({
        name: 'late',
        trigger: 'file:*',
        when,
        actions: [{ type: 'command', command: 'true' }],
      });
      await until('the clock of the file system to pass it', () => {
        repo.write('elsewhere.md', 'edited');
        return statSync(repo.path('elsewhere.md')).ctimeMs > Date.parse(createdAt);
      });
      expect(await arrived(1, 'file:*', 'elsewhere.md')).toMatchObject([{ type: 'file:changed' }]);
      expect(await events('file:*', 'unrelated.txt')).toEqual([]);
    });
  });

  describe('git', () => {
    const seen = async (count: number) =>
      (await arrived(count, 'git:*')).map(({ type, data }) => `${type} ${data.branch as string}`);

    it('reports commits, checkouts, merges and pushes that succeed, beside the hooks that were there', async () => {
      repo.git('config', 'core.hooksPath', repo.path('tmp/hooks'));
      repo.write('tmp/hooks/post-commit', '#!/bin/sh\nbasename "$0" >> tmp/ran; exit\n');
      repo.write(
        'tmp/hooks/pre-push',
        `#!/usr/bin/env node\nprocess.exit(Number(require('fs').readFileSync(0, 'utf8').includes('secret')))`,
      );
      for (const hook of ['post-commit', 'pre-push']) chmodSync(repo.path(`tmp/hooks/${hook}`), 0o755);
      const install = async () =>
        (JSON.parse((await repo.run(['git', 'install-hooks', '--json'])).stdout) as { change: string }[]).map(
          ({ change }) => change,
        );
      expect([await install(), await install()]).toEqual([
        ['joined', 'written', 'written', 'chained'],
        ['kept', 'kept', 'kept', 'kept'],
      ]);

      repo.git('switch', '--quiet', '--create', 'secret');
      const commitHash = repo.commit('Add things');
      expect(() => repo.git('push', 'origin', 'secret')).toThrow();
      repo.git('switch', '--quiet', 'main');
      repo.git('merge', '--quiet', 'secret');
      repo.git('checkout', '--', '.gitignore');
      repo.git('push', '--quiet', 'origin', 'main:shared');

      await arrived(1, 'git:pushed', 'refs/heads/shared');
      expect((await seen(5)).filter((line) => line !== 'git:pushed main').sort()).toEqual(
        [
          'git:checked-out secret',
          'git:committed secret',
          'git:checked-out main',
          'git:merged main',
          'git:pushed shared',
        ].sort(),
      );
      expect(await events('git:committed')).toMatchObject([
        { user: 'Zoë Tester', data: { operation: 'commit', commitHash, commitMessage: 'Add things' } },
      ]);
      expect(repo.lines('tmp/ran')).toEqual(['post-commit']);
    });

    it('delivers what happened to git, specs and files while it was down, once @slow', async () => {
      await hookline.running('watcher').stop('SIGKILL');
      repo.git('worktree', 'add', '--quiet', '-b', 'aside', '../aside');
      repo.git('-C', '../aside', 'commit', '--quiet', '--allow-empty', '--message', 'In a worktree');
      repo.write('specs/001-user-login/spec.md', spec('Done'));
      repo.write('bulk/first', 'changed');
      await hookline.serve(mode === 'embedded' ? 'up' : 'watcher');
      await Promise.all([
        arrived(1, 'git:committed', 'refs/heads/aside'),
        arrived(4, 'spec:status-changed'),
        arrived(1, 'file:changed', 'bulk/first'),
      ]);

      await hookline.running('watcher').stop();
      await hookline.serve(mode === 'embedded' ? 'up' : 'watcher');
      await flush();
      expect((await events('spec:status-changed')).slice(3)).toMatchObject([
        { data: { oldStatus: 'approved', newStatus: 'done' } },
      ]);
      expect([
        await events('git:*', 'refs/heads/aside'),
        await events('file:changed', 'bulk/first'),
      ]).toMatchObject([[{}], [{}]]);
    });
  });

  describe('GitHub', () => {
    it('reviews an opened pull request, once for any number of deliveries', async () => {
      const id = randomUUID();
      const first = await deliver('pull_request', OPENED, { id });
      expect([first, await deliver('pull_request', OPENED, { id })]).toMatchObject([
        { status: 202, type: 'git:pull-request-created', duplicate: false },
        { status: 202, id: first.id, duplicate: true },
      ]);
      expect((await hookline.settled(first))[0]?.actions[0]?.output?.answer).toMatch(
        /^Review this: PR #2 for changes/,
      );
    });

    it('takes every kind of delivery, as JSON or as a form', async () => {
      const deliveries = EXAMPLES.filter(({ name }) => name !== 'pull_request').flatMap(
        ({ name, examples }) => examples.map((payload) => deliver(name, payload)),
      );
      expect(new Set((await Promise.all(deliveries)).map(({ status }) => status))).toEqual(new Set([202]));
      await deliver(
        'pull_request',
        String(new URLSearchParams({ payload: JSON.stringify({ ...OPENED, action: 'closed' }) })),
      );
      expect(await events('github:pull_request.closed')).toMatchObject([
        { user: 'Codertocat', subject: 'Codertocat/Hello-World#2', data: { prNumber: 2 } },
      ]);
    });

    it('trims a large payload, and refuses one that is not signed or is over the limit', async () => {
      const commits = Array.from({ length: 2000 }, (_, index) => ({ id: index, message: 'm'.repeat(5000) }));
      const { id } = await deliver('push', { ref: 'refs/heads/big', commits });
      const { data } = (await events('github:push')).find((event) => event.id === id) as HooklineEvent;
      expect(data).toMatchObject({
        branch: 'big',
        trimmed: true,
        payload: { commits: expect.arrayContaining([expect.objectContaining({ id: 0 })]) },
      });
      expect(await deliver('ping', {}, { secret: 'wrong' })).toMatchObject({
        status: 401,
        code: 'unauthorized',
      });
      expect(await deliver('ping', 'x'.repeat(26 * 2 ** 20))).toMatchObject({
        status: 413,
        detail: expect.stringContaining('25 MiB'),
      });
    });

    it('waits out a rate limit without using an attempt', async () => {
      github.replies.push({ status: 429, headers: { 'retry-after': '1' } });
      expect(await hookline.fire('bug:found')).toMatchObject({
        status: 'succeeded',
        actions: [{ attempts: 1, output: { number: 1 } }],
      });
      expect(github.replies).toEqual([]);
    });
  });

  it("plays the recipe of a team's day @slow", async () => {
    cpSync(join(PACKAGE_DIR, 'examples/team-day'), repo.root, {
      recursive: true,
      filter: (path) => !/\.yaml$/.test(path),
    });
    const recipe = (name: string) =>
      readFileSync(join(PACKAGE_DIR, 'examples/team-day/.hookline', name), 'utf8');
    await configure(recipe('config.yaml'));
    await hookline.define('hooks.yaml', recipe('hooks.yaml'));
    const start = repo.commit('Add the recipe');
    chat.replies.push({ status: 503 });

    await hookline.api.chains.add({
      id: 'greetings',
      title: 'Greet people',
      metadata: { branch: 'greetings' },
    });
    for (const id of ['hello', 'bye'])
      await hookline.api.tasks.add({ id, chainId: 'greetings', title: `Say ${id}` });
    await until('the chat message', () => chat.requests.length === 2, 100_000);
    await hookline.idle();

    expect((await hookline.executions('tests-pass')).map(({ status }) => status).slice(0, 3)).toEqual([
      'failed',
      'succeeded',
      'succeeded',
    ]);
    expect(remote('log', '--format=%s', '--first-parent', `${start}..greetings`)).toBe('Say bye\nSay hello');
    expect(remote('show', 'greetings:src/hello.mjs')).toMatch(/^\/\/ Says its own name/);
    expect(github.issues.at(-1)).toMatchObject({
      title: 'Greet people',
      pull: { head: 'greetings', base: 'main' },
    });
    expect(JSON.parse(chat.requests[1]?.body ?? '')).toEqual({
      text: `Greet people is ready for a look: ${github.url}/acme/shop/${github.issues.length}`,
    });
    expect([repo.git('rev-parse', 'HEAD'), repo.git('status', '--porcelain'), github.violations]).toEqual([
      start,
      '',
      [],
    ]);

    // The commits and the merges are the hooks' work, and GitHub's own word of the pull request is no news.
    expect(await events('git:committed', 'greetings/hello')).toMatchObject(
      [1, 2].map(() => ({ executionid: expect.any(String), data: { taskId: 'hello' } })),
    );
    expect(await events('git:merged', 'refs/heads/greetings')).toHaveLength(2);
    expect(
      await deliver('pull_request', { ...OPENED, repository: { full_name: 'Acme/shop' } }),
    ).toMatchObject({ duplicate: true });
  });

  it('loses none of the many files that one checkout brings, and goes on serving @slow', async () => {
    const length = sized({ quick: 1200, full: 5000 });
    const blob = repo.git('rev-parse', 'HEAD:.gitignore');
    const entries = Array.from({ length }, (_, index) => `100644 ${blob}\tbulk/${index % 50}/${index}.txt\n`);
    execaSync('git', ['update-index', '--index-info'], { cwd: repo.root, input: entries.join('') });
    const before = (await events('file:created')).length;
    repo.git('checkout-index', '--all', '--quiet', '--force');
    expect(await hookline.fire('bug:found')).toMatchObject({ status: 'succeeded' });
    await flush('bulk/last');
    const created = (await arrived(before + length + 1, 'file:created')).slice(before);
    expect(new Set(created.map(({ subject }) => subject)).size).toBe(length + 1);
    expect(created).toHaveLength(length + 1);
  });
});
