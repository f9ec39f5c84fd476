import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import type { JsonObject } from '#contracts';
import { launchBrowser, visit } from './harness/browser.js';
import { controlsOf } from './harness/dashboard-page.js';
import { Deployment } from './harness/deployment.js';
import { waitFor } from './harness/processes.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

/** The workers here share the user's home, through which the tests steer their scripts, but no repository. */
const VERIFY = `
echo "$PWD $(ls *.txt | xargs)" >> $HOME/verified
if [ -e $HOME/hold-verify ]; then ${waitFor('$HOME/verify-goes')}; fi
test ! -e bad.txt`;

const configWith = (worktree: JsonObject = {}) =>
  teamConfig(
    { verify: [VERIFY], batch: 1 },
    { autostart: 4, worktree: { root: '../worktrees', setup: 'pwd >> $HOME/set-up', ...worktree } },
  );

const HOOKS = `
- { trigger: task:submit, timing: before, when: { taskId: formatted }, actions: [{ type: command, command: 'echo tidy >> formatted.txt; pwd > $HOME/guarded' }] }
- { trigger: where:command, actions: [{ type: command, command: pwd }] }
- { trigger: where:plain, actions: [{ type: custom, handler: plain }] }
- { trigger: where:files, actions: [{ type: custom, handler: files }] }
- { trigger: where:allowed, actions: [{ type: custom, handler: files, remote: true }] }`;

const deployment = new Deployment('distributed', {
  sharesServers: true,
  usesGit: true,
  without: ['agent-spawner', 'command-worker'],
  files: {
    ...TEAM_FILES,
    '.gitignore': '.hookline\n.env\n',
    '.hookline/config.yaml': configWith(),
    '.hookline/hooks/more.yaml': HOOKS,
    '.hookline/handlers/plain.mjs':
      "import { name } from './name.mjs';\nexport default () => ({ name, cwd: process.cwd() });",
    '.hookline/handlers/name.mjs': "export const name = 'in force';",
    '.hookline/handlers/files.mjs': "import 'node:fs';\nexport default () => ({ cwd: process.cwd() });",
  },
});
const { repo } = deployment;
const { does, signal } = scriptedTeam(deployment);
const spawner = deployment.folderOf('agent-spawner');
const inHome = (name: string) => repo.lines(`../${name}`);
const add = (id: string) => deployment.api.tasks.add({ id });
const lands = async (id: string) => {
  await add(id);
  return deployment.taskReaches(id, 'done');
};

beforeAll(async () => {
  await deployment.start(() => repo.commit('Start', { 'shared.txt': 'one\n' }));
  await deployment.serve('remote agent-spawner');
});
afterAll(() => deployment.destroy());

describe('a remote agent-spawner @slow', () => {
  it('does a task in its own folder, with no checkout of it beside the repository', async () => {
    does('impl', 'first', 'echo a > a.txt; git add a.txt; git commit -qm "Add a"; echo b > b.txt; submit');
    await lands('first');
    expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['a\n', 'b\n']);
    expect(repo.git('log', '--format=%an', '--', 'a.txt')).toBe('Zoë Tester');
    // The reviewer has found the author's checkout.
    expect(inHome('set-up').filter((folder) => folder.includes('first'))).toEqual([
      join(spawner, 'worktrees/task/first'),
    ]);
    await until(
      'its branch to go',
      () => repo.git('for-each-ref', 'refs/heads/hookline', 'refs/hookline') === '',
    );
  });

  it("runs a guard in the agent's checkout, and lands what the guard changed", async () => {
    await lands('formatted');
    expect(repo.read('formatted.txt')).toBe('tidy\n');
    expect(inHome('guarded')).toEqual([join(spawner, 'worktrees/task/formatted')]);
    expect(readdirSync(join(spawner, 'worktrees/task'))).not.toContain('first');
  });

  it('refuses a submit that would leave work out, or that holds a conflict marker', async () => {
    does(
      'impl',
      'careless',
      `echo x >> shared.txt; git stash -q; echo '<<<<<<< HEAD' > careless.txt
       submit 2>> $HOME/refusals; git stash drop -q
       submit 2>> $HOME/refusals; echo fine > careless.txt; submit`,
    );
    await lands('careless');
    expect(inHome('refusals').join()).toMatch(
      /would leave out work.*stash.*conflict markers in careless.txt/,
    );
  });

  it("gives the author a conflict as a merge in progress, and runs the user's git hook on its commit", async () => {
    repo.script('.git/hooks/pre-commit', 'pwd >> $HOME/hooked');
    does(
      'impl',
      'clash',
      `if first; then echo task > shared.txt; touch $HOME/clashing; await user-done
       else git rev-parse -q --verify MERGE_HEAD && grep -q '^<<<<<<<' shared.txt && echo both > shared.txt; fi; submit`,
    );
    await add('clash');
    await until('the author', () => repo.has('../clashing'));
    expect((await deployment.api.tasks.diff('clash')).diff).toContain('+task');
    repo.commit('Meanwhile', { 'shared.txt': 'user\n' });
    signal('user-done');
    await deployment.taskReaches('clash', 'done');
    rmSync(repo.path('.git/hooks/pre-commit'));
    expect(repo.read('shared.txt')).toBe('both\n');
    expect(repo.git('log', '--format=%s', 'main')).not.toContain('Uncommitted work');
    expect(inHome('hooked')).toContain(repo.path('../worktrees/task/clash'));
  });

  it('gives a person who takes its task a checkout with the work so far', async () => {
    does('impl', 'taken', 'echo begun > taken.txt; touch $HOME/taken-begun; await never');
    await add('taken');
    await until('the author', () => repo.has('../taken-begun'));
    const { taken } = await deployment.api.tasks.take('taken');
    expect(taken?.folder).toBe(repo.path('../worktrees/task/taken'));
    expect(repo.read('../worktrees/task/taken/taken.txt')).toBe('begun\n');
    repo.write('../worktrees/task/taken/taken.txt', 'by hand\n');
    await deployment.api.tasks.submit('taken');
    await deployment.taskReaches('taken', 'done');
    expect(repo.read('taken.txt')).toBe('by hand\n');
  });

  it('gets a file of worktree.copy only under worktree.send, and until then blames no task', async () => {
    repo.write('.env', 'KEY=private\n');
    await deployment.define('config.yaml', configWith({ copy: ['.env'] }));
    does('impl', 'secretive', 'cp .env $HOME/env-seen; touch secretive.txt; submit');
    await add('secretive');
    await deployment.needsYou(/worktree.copy needs \.env.*worktree\.send/);
    expect(existsSync(join(spawner, 'repository/.env'))).toBe(false);
    await deployment.define('config.yaml', configWith({ copy: ['.env'], send: ['.env'] }));
    const { sessions } = await deployment.taskReaches('secretive', 'done');
    expect(inHome('env-seen')).toEqual(['KEY=private']);
    expect(sessions.map(({ status }) => status)).not.toContain('failed');
  });

  it('is shown with its machine and its task, in the status and on the dashboard', async () => {
    does('impl', 'shown', 'touch shown.txt $HOME/shown-begun; await shown-goes; submit');
    await add('shown');
    await until('the author', () => repo.has('../shown-begun'));
    expect((await repo.run(['status'])).stdout).toMatch(/agent-spawner .*\(remote\).* on shown/);
    const browser = await launchBrowser();
    try {
      const { page } = await visit(browser, (await repo.run(['dashboard'])).stdout);
      const { panel, shows, onPhone, isAccessible } = controlsOf(deployment, () => page);
      await shows('on shown', panel('Machines').getByRole('row', { name: `${hostname()} (remote)` }));
      await onPhone(isAccessible);
    } finally {
      await browser.close();
    }
    signal('shown-goes');
    await deployment.taskReaches('shown', 'done');
  });

  it("starts a task from its chain's branch, and lands the two as one", async () => {
    does('impl', 'pair/code', 'cp tests.txt code.txt; rm bad.txt; submit');
    does('impl', 'pair/tests', 'echo wanted > tests.txt; touch bad.txt; submit');
    await deployment.api.pause();
    await deployment.api.tasks.add({ chainId: 'pair', id: 'tests', testsFirst: true });
    await deployment.api.tasks.add({ chainId: 'pair', id: 'code' });
    await deployment.api.resume();
    const { commitHash } = await deployment.taskReaches('pair/code', 'done');
    expect(repo.read('code.txt')).toBe('wanted\n');
    expect((await deployment.taskReaches('pair/tests', 'done')).commitHash).toBe(commitHash);
  });

  it("has the author's commits signed with a key that only the user's machine has", async () => {
    await execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', repo.path('../key')]);
    const settings = {
      'gpg.format': 'ssh',
      'user.signingKey': repo.path('../key'),
      'commit.gpgSign': 'true',
    };
    for (const setting of Object.entries(settings)) repo.git('config', ...setting);
    does('impl', 'signed', 'touch signed.txt; git add signed.txt; git commit -qm "Add it"; submit');
    await lands('signed');
    repo.git('config', 'commit.gpgSign', 'false');
    const commit = repo.git('log', '-1', '--format=%H', '--', 'signed.txt');
    expect(repo.git('cat-file', 'commit', commit)).toMatch(/SSH SIGNATURE.*Add it/s);
    expect(readFileSync(join(spawner, 'repository/.git/config'), 'utf8')).not.toMatch(/signingKey/i);
  });

  it('blames no task for a repository that uses Git LFS', async () => {
    repo.commit('Use LFS', { '.gitattributes': '*.psd filter=lfs\n' });
    await add('large');
    await deployment.needsYou(/uses Git LFS/);
    repo.git('revert', '--no-edit', 'HEAD');
    const { sessions } = await deployment.taskReaches('large', 'done');
    expect(sessions.map(({ status }) => status)).not.toContain('failed');
  });

  it("can push only its own task's ref, and only while it holds the task", async () => {
    does('impl', 'held', 'echo $HOOKLINE_TOKEN > $HOME/lease; await held-goes; touch held.txt; submit');
    await add('held');
    const lease = await until('the lease', () => inHome('lease')[0]);
    const { token: worker } = await deployment.api.tokens.create({ name: 'pusher', can: 'work' });
    const url = `${deployment.api.connection.url}/v1/repository/git`;
    const git = async (headers: string[], ...args: string[]) => {
      const settings = headers.flatMap((header) => ['-c', `http.extraHeader=${header}`]);
      const options = {
        cwd: join(spawner, 'repository'),
        env: { ...repo.env, GIT_TERMINAL_PROMPT: '0' },
        extendEnv: false,
        reject: false,
      };
      return (await execa('git', [...settings, ...args], options)).stderr;
    };
    const [asWorker, holding] = [`Authorization: Bearer ${worker}`, `Hookline-Lease: ${lease}`];
    const before = repo.git('for-each-ref');
    for (const ref of [
      'refs/heads/main',
      'refs/heads/new',
      'refs/heads/hookline/task/held',
      'refs/hookline/incoming/other',
    ])
      expect(await git([asWorker, holding], 'push', url, `+HEAD~:${ref}`)).toContain(
        'deny updating a hidden ref',
      );
    expect(await git([asWorker], 'push', url, 'HEAD:refs/heads/new')).toContain('403');
    expect(await git([`Authorization: Bearer ${lease}`], 'ls-remote', url)).toContain('403');
    expect(repo.git('for-each-ref')).toBe(before);
    signal('held-goes');
    await deployment.taskReaches('held', 'done');
    expect(await git([asWorker, holding], 'push', url, 'HEAD:refs/heads/new')).toContain('403');
  });

  it('keeps no token in its folder', () => {
    expect(readFileSync(join(spawner, 'repository/.git/config'), 'utf8')).not.toMatch(/hl[a-z]_|Bearer/);
  });
});

describe('a remote command-worker @slow', () => {
  it("runs a handler that needs no files, and leaves what needs the user's checkout to a worker that has it", async () => {
    await deployment.serve('remote command-worker');
    const copy = join(deployment.folderOf('command-worker'), 'repository');
    const outputOf = async (type: string) => (await deployment.fire(type)).actions[0]?.output;
    expect(await outputOf('where:plain')).toEqual({ name: 'in force', cwd: copy });
    expect(await outputOf('where:allowed')).toEqual({ cwd: copy });

    const waiting = [outputOf('where:command'), outputOf('where:files')];
    await deployment.needsYou('only remote workers serve the command queue');
    await deployment.serve('command-worker');
    expect(await Promise.all(waiting)).toMatchObject([{ stdout: repo.root }, { cwd: repo.root }]);
  });
});

describe('remote git workers @slow', () => {
  const approveAll = async (ids: string[]) => {
    await deployment.api.pause();
    for (const id of ids) {
      await add(id);
      await deployment.api.tasks.start(id);
      await deployment.taskReaches(id, 'landing');
    }
    writeFileSync(repo.path('../verified'), '');
    await deployment.api.resume();
  };
  const newFiles = (pattern: RegExp) =>
    inHome('verified').map((line) => line.match(pattern)?.join(' ') ?? '');

  beforeAll(() => Promise.all(['one', 'two'].map((name) => deployment.serve(`remote git-worker ${name}`))));

  it('verify the next batches at the same time, each on top of those before it, and none twice', async () => {
    signal('hold-verify');
    await approveAll(['p1', 'p2', 'p3']);
    await until('three verifies at once', () => inHome('verified').length === 3);
    expect(newFiles(/p\d(?=\.txt)/g).sort()).toEqual(['p1', 'p1 p2', 'p1 p2 p3']);
    expect(new Set(inHome('verified').map((line) => line.split('/worktrees/')[0])).size).toBe(3);
    expect((await deployment.api.tasks.get('p3')).waitingFor?.text).toContain('is being verified');
    expect(repo.has('p1.txt')).toBe(false);
    signal('verify-goes');
    await deployment.taskReaches('p3', 'done');
    expect(inHome('verified')).toHaveLength(3);
  });

  it('move the target only to a tree that passed, when a task fails or the user commits', async () => {
    rmSync(repo.path('../verify-goes'));
    does('impl', 'q2', 'if first; then touch bad.txt; else rm bad.txt; fi; touch q2.txt; submit');
    await approveAll(['q1', 'q2', 'q3']);
    await until('three verifies at once', () => inHome('verified').length === 3);
    const mine = repo.commit('Meanwhile', { 'mine.txt': '' });
    signal('verify-goes');
    for (const id of ['q1', 'q2', 'q3']) await deployment.taskReaches(id, 'done');

    const passed = inHome('verified').map((line) => line.replace(/^\S+ /, ''));
    for (const commit of repo.git('rev-list', '--first-parent', `${mine}..main`).split('\n')) {
      const files = repo.git('ls-tree', '--name-only', commit).match(/^.*\.txt$/gm) ?? [];
      expect(files).not.toContain('bad.txt');
      expect(passed).toContain(files.join(' '));
    }
    const { items } = await deployment.api.events.list({ type: 'task:rejected' });
    expect(items.map(({ subject }) => subject).filter((id) => id?.startsWith('q'))).toEqual(['q2']);
  });
});

it.each([
  [['watcher'], {}, '--remote is for command-worker, agent-spawner, git-worker'],
  [['git-worker'], { HOOKLINE_TOKEN: '' }, 'a remote worker needs HOOKLINE_NATS_URL, HOOKLINE_URL'],
  [['git-worker'], {}, 'a remote worker needs an empty folder'],
])('refuses to start as %j with %j in the workspace', async (service, env, message) => {
  const urls = { HOOKLINE_URL: deployment.api.connection.url, HOOKLINE_NATS_URL: deployment.natsUrl };
  const { exitCode, stderr } = await repo.run(['serve', ...service, '--remote'], {
    env: { ...urls, ...env },
  });
  expect([exitCode === 0, stderr]).toEqual([false, expect.stringContaining(message)]);
});
