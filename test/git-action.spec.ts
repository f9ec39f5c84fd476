import { chmodSync, rmSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { gitExecutor } from '#actions/git';
import { performed } from './harness/perform.js';
import type { Occasion } from './harness/perform.js';
import { isRunning } from './harness/processes.js';
import { Repository } from './harness/repository.js';

let repo: Repository;
const run = (action: object, occasion?: Occasion) => performed(gitExecutor, repo.root, action, occasion);
const COMMIT = { operation: 'commit', messageTemplate: 'Save' };
const filesOf = (commit: string) =>
  repo.git('show', '--name-only', '--format=', '-z', commit).split('\0').filter(Boolean);
const status = () => repo.git('status', '--porcelain');

beforeEach(() => {
  repo = new Repository().create();
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  repo.commit('Start', { 'a.txt': 'a\n', 'b.txt': 'b\n' });
});
afterEach(() => {
  repo.destroy();
});

describe('commit', () => {
  it('commits all changes with its message as it is, and names its cause', async () => {
    repo.write('new/é.txt', 'new');
    rmSync(repo.path('a.txt'));
    const title = '--amend $(touch x)\n\n#12 stays';
    const { output } = await run(
      { ...COMMIT, messageTemplate: '{{title}}' },
      { data: { title }, job: 'execution/1' },
    );
    expect(output).toEqual({
      committed: true,
      commitHash: repo.git('rev-parse', 'HEAD'),
      branch: 'main',
      files: ['a.txt', 'new/é.txt'],
    });
    expect(repo.git('log', '-1', '--format=%B').trim()).toBe(`${title}\n\nHookline-Cause: execution/1/0`);
    expect(status()).toBe('');
    expect((await run(COMMIT)).output).toMatchObject({ committed: false, note: 'nothing to commit' });
  });

  it("takes only the spec's folder or the changed file, and leaves the user's staged work staged", async () => {
    for (const path of ['specs/1-(a)/spec.md', 'specs/1-(a)/plan.md', 'specs/2/spec.md', '*.txt', 'b.txt'])
      repo.write(path, 'x');
    repo.git('add', 'b.txt');
    await run(COMMIT, { type: 'spec:status-changed', data: { specPath: 'specs/1-(a)/spec.md' } });
    expect(filesOf('HEAD')).toEqual(['specs/1-(a)/plan.md', 'specs/1-(a)/spec.md']);
    await run(COMMIT, { type: 'file:created', data: { fileName: '*.txt' } });
    expect(filesOf('HEAD')).toEqual(['*.txt']);
    expect(
      (await run(COMMIT, { type: 'file:deleted', data: { fileName: 'never/tracked' } })).output,
    ).toMatchObject({ committed: false });
    await run({ ...COMMIT, cwd: 'specs', paths: ['**/*.md', 'absent'] });
    expect([filesOf('HEAD'), status()]).toEqual([['specs/2/spec.md'], 'M  b.txt']);
    expect((await run({ ...COMMIT, paths: '{{p}}' }, { data: { p: '../x' } })).error).toMatch(
      /outside the workspace/,
    );
  });

  it('pushes on a retry without committing again', async () => {
    repo.write('a.txt', 'first');
    const action = { ...COMMIT, pushToRemote: true };
    expect((await run(action, { job: 'execution/1' })).error).toMatch(/there is no remote "origin"/);
    const [remote, commitHash] = [repo.addRemote(), repo.git('rev-parse', 'HEAD')];
    repo.write('a.txt', 'second');
    expect((await run(action, { job: 'execution/1', attempt: 2 })).output).toMatchObject({
      commitHash,
      pushedTo: 'origin',
    });
    expect([remote('rev-parse', 'main'), status()]).toEqual([commitHash, ' M a.txt']);
  });

  it('leaves a clean index after a formatter, and does not wait for what a hook leaves running', async () => {
    repo.script(
      '.git/hooks/pre-commit',
      `echo tidy > a.txt; git add a.txt; while [ -d .git ]; do sleep 0.1; done &`,
    );
    repo.write('a.txt', 'untidy');
    await run({ ...COMMIT, paths: 'a.txt' });
    expect([repo.git('show', 'HEAD:a.txt'), status()]).toEqual(['tidy', '']);
  });

  it('takes turns with other commits', async () => {
    const names = ['1', '2', '3', '4', '5', '6'];
    for (const name of names) repo.write(name, name);
    const outcomes = await Promise.all(names.map((paths) => run({ ...COMMIT, paths })));
    expect(outcomes.map(({ output }) => filesOf(output?.commitHash as string))).toEqual(
      names.map((name) => [name]),
    );
  });

  it("stops one of git's own hooks at its timeout, and leaves no lock", async () => {
    repo.write('.git/hooks/pre-commit', '#!/bin/sh\necho $$ > .git/pid; exec sleep 600\n');
    chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
    repo.write('a.txt', 'x');
    expect((await run({ ...COMMIT, timeout: '3s' })).status).toBe('timed-out');
    expect([isRunning(repo.read('.git/pid').trim()), repo.has('.git/index.lock')]).toEqual([false, false]);
  });
});

describe('merge', () => {
  const branch = (name: string, files: Record<string, string>) => {
    repo.git('switch', '--quiet', '--create', name);
    repo.commit(name, files);
    repo.git('switch', '--quiet', 'main');
  };

  it("into another branch leaves the user's checkout alone, and happens once", async () => {
    branch('one', { 'a.txt': 'one\n' });
    branch('two', { 'b.txt': 'two\n' });
    repo.write('a.txt', 'mine');
    const action = { operation: 'merge', branchName: 'one', into: 'two' };
    const { output } = await run(action, { job: 'execution/1' });
    expect(repo.git('log', '-1', '--format=%H %s %(trailers)', 'two').trim()).toBe(
      `${output?.commitHash as string} Merge one into two Hookline-Cause: execution/1/0`,
    );
    expect([repo.git('show', 'two:a.txt'), repo.git('branch', '--show-current'), repo.read('a.txt')]).toEqual(
      ['one', 'main', 'mine'],
    );
    expect((await run(action, { attempt: 2 })).output).toMatchObject({
      merged: false,
      commitHash: output?.commitHash,
    });
  });

  it('names the files of a conflict, and changes nothing', async () => {
    branch('one', { 'a.txt': 'one\n', 'b.txt': 'one\n' });
    const tip = repo.commit('Rival', { 'a.txt': 'main\n', 'b.txt': 'main\n' });
    expect(await run({ operation: 'merge', branchName: 'one' })).toMatchObject({
      error: 'one conflicts with main in a.txt, b.txt; nothing was changed',
      output: { conflicts: ['a.txt', 'b.txt'] },
    });
    expect([repo.git('rev-parse', 'HEAD'), status(), repo.has('.git/MERGE_HEAD')]).toEqual([tip, '', false]);

    expect(() => repo.git('merge', 'one')).toThrow();
    expect((await run(COMMIT)).error).toMatch(/a merge is in progress/);
    expect(status()).toBe('UU a.txt\nUU b.txt');
  });

  it('into the branch that is checked out keeps uncommitted work, or refuses', async () => {
    branch('one', { 'a.txt': 'one\n' });
    repo.write('a.txt', 'mine');
    expect((await run({ operation: 'merge', branchName: 'one' })).error).toMatch(
      /would be overwritten[^]*a\.txt/,
    );
    repo.git('restore', 'a.txt');
    repo.write('b.txt', 'mine');
    await run({ operation: 'merge', branchName: 'one' });
    expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['one\n', 'mine']);
  });
});

it('pushes, and pulls beside local commits', async () => {
  const remote = repo.addRemote();
  const theirs = repo.commit('Theirs', { 'a.txt': 'theirs' });
  await run({ operation: 'push', messageTemplate: '' });
  expect(remote('rev-parse', 'main')).toBe(theirs);
  repo.git('reset', '--quiet', '--hard', 'HEAD~');
  repo.commit('Ours', { 'b.txt': 'ours' });
  expect((await run({ operation: 'push' })).error).toMatch(/rejected/);
  expect((await run({ operation: 'pull' })).output).toMatchObject({ merged: true });
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['theirs', 'ours']);
});

it('branches, switches, stashes and tags once, however often it is tried', async () => {
  const remote = repo.addRemote();
  for (const attempt of [1, 2]) {
    repo.write('a.txt', `edit ${attempt}`);
    for (const action of [
      { operation: 'create-branch', branchName: 'feature/{feature}' },
      { operation: 'checkout-branch', branchName: 'feature/{feature}' },
      { operation: 'stash', stashMessage: 'Before {feature}' },
      { operation: 'tag', tagName: 'v1', tagMessage: 'First', pushToRemote: true },
    ]) {
      expect(await run(action, { data: { feature: 'login' }, job: 'execution/1', attempt })).toMatchObject({
        status: 'succeeded',
      });
    }
    repo.commit('Later');
  }
  expect(repo.git('stash', 'list')).toMatch(/^stash@\{0\}: On feature\/login: Before login .*$/);
  expect(remote('tag', '-n1')).toMatch(/^v1 +First$/);
  expect((await run({ operation: 'tag', tagName: 'v1' })).error).toMatch(/is on another commit/);
  expect((await run({ operation: 'stash' })).output).toEqual({ stashed: false, note: 'nothing to stash' });
});

it.each(['--force', '@{-1}', 'a b', 'main:other', '+main'])(
  'never lets the value %j become an option or a refspec',
  async (name) => {
    const remote = repo.addRemote();
    expect((await run({ operation: 'push', branchName: '{{name}}' }, { data: { name } })).status).toBe(
      'failed',
    );
    expect((await run({ operation: 'push', remote: '{{name}}' }, { data: { name } })).error).toMatch(
      /there is no remote/,
    );
    expect(remote('for-each-ref')).toBe('');
  },
);
