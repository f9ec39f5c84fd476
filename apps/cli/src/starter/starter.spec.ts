import { afterEach, describe, expect, it } from '@jest/globals';
import { HookTester, loadWorkspace, readSource, runTestFile } from '#hooks';
import { Repository } from '../../../../test/harness/repository.js';
import { prepareProject } from './project.js';
import { describeStarter, writeStarter } from './starter.js';

const PACKAGE = { 'package.json': '{ "scripts": { "test": "node --test" } }' };

describe('the starter', () => {
  let repo: Repository;
  afterEach(() => {
    repo.destroy();
  });
  const write = async (root = repo.root) => {
    const project = await prepareProject(root);
    writeStarter(`${root}/.hookline`, { ...project, runner: 'codex', reviewer: undefined });
    const { config, hooks, diagnostics } = await loadWorkspace(root);
    expect(diagnostics).toEqual([]);
    const tests = await readSource(root, '.hookline/tests/hooks.yaml');
    expect(runTestFile(tests, new HookTester(hooks))).toMatchObject([{ differences: [] }]);
    return { config, said: describeStarter(project).join('\n') };
  };

  it("takes the remote's default branch as text, and keeps what setup writes out of commits", async () => {
    repo = new Repository().create();
    repo.commit('First', { ...PACKAGE, '.gitignore': 'package-lock.json', 'package-lock.json': '{}' });
    repo.git('branch', '1.10');
    repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/1.10');
    const { config, said } = await write();
    expect(config).toMatchObject({
      defaultRunner: 'codex',
      autostart: { limit: 4 },
      landing: { into: '1.10', verify: [{ command: 'npm test' }] },
      worktree: {
        root: '../repo.worktrees',
        setup: 'npm install --no-package-lock',
        inputs: expect.arrayContaining(['package.json', '.npmrc']),
      },
      roles: { impl: { worktree: true, allowCommands: ['npm test', 'npm', 'mv', 'git mv'] } },
    });
    expect(said).toMatch(/land on 1.10 once "npm test" passes.*Added node_modules\/ to/s);
    expect(repo.git('check-ignore', 'node_modules/a')).toBe('node_modules/a');
  });

  it('lands on the main branch from a feature branch, and keeps the worktrees of a subfolder outside the repository', async () => {
    repo = new Repository().create();
    repo.commit('First');
    repo.git('switch', '--quiet', '--create', '004-loans');
    repo.commit('Second', { 'app/go.mod': '' });
    const { config, said } = await write(repo.path('app'));
    expect(config).toMatchObject({ landing: { into: 'main' }, worktree: { root: '../../repo.worktrees' } });
    expect(said).toContain('go.mod is not committed on main');
  });

  it.each([
    [['codex', 'claude'], { runner: 'codex', fallback: 'claude' }],
    [['claude'], {}],
  ])('gives the review to the other CLI, among %j', async (installed, expected) => {
    repo = new Repository().create();
    for (const name of installed) repo.script(`../bin/${name}`, ':');
    await repo.run(['init'], { env: { PATH: repo.path('../bin') } });
    const { defaultRunner, roles } = (await loadWorkspace(repo.root)).config;
    expect(defaultRunner).toBe('claude');
    expect({ runner: roles.review?.runner, fallback: roles.review?.fallback }).toEqual(expected);
  });

  it('reads files as Windows saves them, and keeps a lock file that the project lacks out of commits', async () => {
    repo = new Repository().create();
    repo.commit('First', { 'my api/Cargo.toml': '\uFEFF[workspace]\r\n[package]\r\n' });
    const { config, said } = await write();
    expect(config.landing?.verify).toMatchObject([{ command: "cd 'my api' && cargo test --workspace" }]);
    expect(said).toContain('Added target/, Cargo.lock to');
  });

  it('says when there is no test command, no commit or no repository', async () => {
    repo = new Repository().create();
    expect((await write()).said).toMatch(
      /waits for your approval.*Found no test command.*main has no commit yet/s,
    );
    expect((await write(repo.scratch)).said).toContain('not a git repository');
  });
});
