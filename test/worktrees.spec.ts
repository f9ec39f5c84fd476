import { existsSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { commandExecutor } from '#actions/command';
import { migrateWorktreeMarkers } from '#checkouts/git';
import { Git, GitHooks } from '#git';
import { Workspace } from '#workspace';
import { waitFor } from './harness/processes.js';
import { Repository } from './harness/repository.js';
import { TaskWorktree } from './harness/task-worktree.js';
import { until } from './harness/until.js';

let repo: Repository;
let task: TaskWorktree;
const onMain = () => repo.git('ls-tree', '-r', '--name-only', 'main').split('\n');
const MAKE = `await new Worktree(new Workspace(root), 't1').ensure(git, { copy: [], note() {}, describe: String })`;

/** A process that uses the built git library as a worker does, and that a test can kill. */
function worker(code: string) {
  const [git, worktree, workspace] = [
    'git/src/index',
    'checkouts/src/git/worktree',
    'workspace/src/index',
  ].map((file) => JSON.stringify(join(process.cwd(), `dist/libs/${file}.js`)));
  const script = `import { Git, moveBranch } from ${git}; import { Worktree } from ${worktree};
    import { Workspace } from ${workspace};
    const root = process.cwd(), git = new Git(root, new AbortController().signal); ${code}`;
  return execa(process.execPath, ['--input-type=module', '-e', script], {
    cwd: repo.root,
    env: repo.env,
    reject: false,
  });
}

/** A script that says which process group it is in, and then waits to be let go. */
const pausing = () =>
  `ps -o pgid= -p $$ > ${repo.path('.git/group.new')}; mv ${repo.path('.git/group.new')} ${repo.path('.git/group')}; ${waitFor(repo.path('.git/go'))}`;
const paused = async () => {
  await until('git to pause', () => repo.has('.git/group'));
  return Number(repo.read('.git/group'));
};

function addSubmodule() {
  const origin = join(repo.scratch, 'lib');
  repo.git('init', '--quiet', '--initial-branch=main', origin);
  repo.git('config', '--global', 'user.name', 'Zoë');
  repo.git('config', '--global', 'user.email', 'zoe@example.com');
  repo.write('../lib/lib.txt', 'lib');
  repo.git('-C', origin, 'add', '.');
  repo.git('-C', origin, 'commit', '--quiet', '--message', 'Library');
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', origin, 'lib');
  repo.git('config', 'submodule.lib.ignore', 'all');
  repo.commit('Add a submodule');
}

beforeEach(() => {
  repo = new Repository().create();
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  repo.commit('Start', { 'a.txt': 'a\n', 'app/b.txt': 'b\n' });
  task = new TaskWorktree(repo);
});
afterEach(() => {
  repo.destroy();
});

describe("a task's commit and merge", () => {
  it.each([
    ['a new branch', 'git checkout -q -b feat/login; echo x > a.txt; git commit -qam x; touch more'],
    ['a detached HEAD', 'git checkout -q --detach; echo x > a.txt; git commit -qam x; touch more'],
    ['a renamed branch', 'git branch -m mine; echo x > a.txt; touch more'],
    ['an assume-unchanged file', 'git update-index --assume-unchanged a.txt; echo x > a.txt; touch more'],
    ['a skip-worktree file', 'git update-index --skip-worktree a.txt; echo x > a.txt; touch more'],
    ['a sparse checkout', 'git sparse-checkout set --no-cone /a.txt; echo x > a.txt; touch more'],
  ])('take the work on %s', async (_, script) => {
    (await task.make()).sh(script);
    expect(await task.land()).toBeUndefined();
    expect([onMain(), repo.read('a.txt')]).toEqual([['a.txt', 'app/b.txt', 'more'], 'x\n']);
    expect([await task.sweep(), existsSync(task.path)]).toEqual(['removed', false]);
  });

  it.each([
    ['a nested repository', 'git init -q web; touch web/x', /web\/, a nested repository/],
    [
      'a nested repository that was added',
      'git init -q web; git -C web -c user.name=a -c user.email=a@b commit -q --allow-empty -m x; git add -A 2>/dev/null; git commit -qm x',
      /the nested repository web/,
    ],
    ['a stash', 'echo x > a.txt; git stash -q', /the stash stash@\{0\}/],
    [
      'a branch that was left',
      'git checkout -q -b side; echo x > a.txt; git commit -qam x; git checkout -q -',
      /the commits on the branch side/,
    ],
    [
      'a detached commit that was left',
      'git checkout -q --detach; echo x > a.txt; git commit -qam x; git checkout -q -',
      /which is on no branch/,
    ],
    [
      'a branch that parts from its own',
      'echo x > a.txt; git commit -qam x; git checkout -q -b other main',
      /is on other.*hookline\/task\/t1/,
    ],
    [
      'a half-done rebase',
      'echo x > a.txt; git commit -qam x; git rebase -q -x false main 2>/dev/null || :',
      /a rebase is in progress/,
    ],
    [
      'a file that only the global ignore file lists',
      'touch schema.sql .DS_Store',
      /: schema\.sql, which only your global/,
    ],
    ['a change to a copied file', 'echo B=2 >> .env', /\.env, copied from your checkout/],
  ])('fail and name %s, and the worktree stays', async (_, script, message) => {
    repo.write('../config/git/ignore', '*.sql\n.DS_Store\n');
    repo.write('.env', 'A=1\n');
    const start = repo.git('rev-parse', 'main');
    (await task.make({ copy: ['.env'], setup: 'touch seed.sql' })).sh(script);
    expect(await task.land()).toMatch(message);
    expect((await task.merge()).error).toMatch(message);
    expect(await task.sweep()).toHaveProperty('reason');
    expect(repo.git('rev-parse', 'main')).toBe(start);
  });

  it('refuse to merge while work is uncommitted, and never commit a copied file', async () => {
    repo.write('.env', 'A=1');
    (await task.make({ copy: ['.env'] })).write('late.txt', '');
    expect((await task.merge()).error).toMatch(/uncommitted work in .*: late\.txt;/);
    expect(await task.sweep()).toEqual({ reason: expect.stringContaining('late.txt') });
    expect(await task.land()).toBeUndefined();
    expect([onMain(), await task.sweep()]).toEqual([['a.txt', 'app/b.txt', 'late.txt'], 'removed']);
  });

  it("do not count the agent's own branch as merged, or commit on the target", async () => {
    (await task.make({ base: 'release' })).sh('git checkout -q -b feat; echo x > a.txt; git commit -qam x');
    expect(await task.sweep()).toMatchObject({ isUnmerged: true });
    task.sh('git checkout -q release; git branch -q -D feat; touch more');
    expect((await task.commit()).error).toMatch(/is on release.*hookline\/task\/t1/);
  });

  it('take what is outside a workspace that is a subfolder, or fail without a worktree', async () => {
    task = await new TaskWorktree(repo, 't1', 'app').make();
    task.sh('echo x > b.txt; mkdir ../lib; touch ../lib/c.txt');
    expect(await task.land()).toBeUndefined();
    expect(onMain()).toEqual(['a.txt', 'app/b.txt', 'lib/c.txt']);
    repo.write('lib/c.txt', 'changed');
    expect((await new TaskWorktree(repo, 'plain', 'app').commit()).error).toMatch(/leave out lib\/c\.txt/);
  });

  it('check out submodules, name the work in them, and remove them @slow', async () => {
    addSubmodule();
    expect((await task.make()).sh('cat lib/lib.txt; echo more >> lib/lib.txt')).toBe('lib');
    expect(await task.land()).toMatch(/lib\/lib\.txt \(commit and push/);
    task.sh('git -C lib commit -qam More');
    expect(await task.land()).toMatch(/of the submodule lib, which no remote has/);
    const commit = task.sh('git -C lib push -q origin HEAD:refs/heads/more; git -C lib rev-parse HEAD');
    expect(await task.land()).toBeUndefined();
    expect([repo.git('rev-parse', 'main:lib'), await task.sweep()]).toEqual([commit, 'removed']);

    // The main checkout's copy lacks that commit, and git fetches from a local path only when it is allowed to.
    const offline = await new TaskWorktree(repo, 't2').make();
    expect([offline.sh('git status --porcelain; ls -A lib'), offline.notes[1]]).toEqual([
      '',
      expect.stringContaining('lib is not checked out'),
    ]);
    repo.git('config', '--global', 'protocol.file.allow', 'always');
    expect((await new TaskWorktree(repo, 't3').make()).sh('cat lib/lib.txt')).toBe('libmore');
  });

  it('leave a branch alone that the user is rebasing', async () => {
    (await task.make()).write('new', '');
    repo.commit('Mine', { 'a.txt': 'mine' });
    expect(() => repo.git('rebase', '--exec', 'false', 'HEAD~')).toThrow();
    expect(await task.land()).toMatch(/a rebase of refs\/heads\/main is in progress/);
  });
});

describe('a task that has a worktree', () => {
  const touch = () => task.act({ command: 'touch ran' }, {}, commandExecutor);

  it('does nothing in the main checkout when its setup has failed', async () => {
    repo.write('mine.txt', '');
    await expect(task.make({ setup: 'exit 3' })).rejects.toThrow();
    for (const { error } of [await task.commit(), await task.merge(), await touch()])
      expect(error).toMatch(/worktree is not ready.*exit code 3/);
    expect(repo.git('status', '--porcelain')).toBe('?? mine.txt');
    expect((await task.make().then(touch)).status).toBe('succeeded');
  });

  it('makes it for a command that comes before its session', async () => {
    await task.worktree.request(new AbortController().signal);
    expect((await touch()).status).toBe('succeeded');
    expect([repo.has('ran'), existsSync(join(task.path, 'ran'))]).toEqual([false, true]);
  });

  it('fails when it was deleted by hand, and then gets its last handover back and keeps the leftovers', async () => {
    (await task.make()).sh('git checkout -q -b feat; echo x > a.txt; git commit -qam x; touch more');
    await task.handOver();
    rmSync(task.path, { recursive: true });
    task.write('leftover', '');
    for (const { error } of [await task.commit(), await touch()]) expect(error).toMatch(/worktree is gone/);
    expect((await task.make()).sh('cat a.txt; git log -1 --format=%s; git status --porcelain')).toBe(
      'x\nx\n?? more',
    );
    expect(
      readdirSync(dirname(task.path)).filter((name) => existsSync(join(task.path, '..', name, 'leftover'))),
    ).toHaveLength(1);
  });
});

describe('after a kill', () => {
  it('a half-made checkout is made again', async () => {
    repo.commit('Filter', { '.gitattributes': 'app/* filter=slow\n' });
    repo.git('config', 'filter.slow.smudge', `${pausing()}; cat`);
    const first = worker(MAKE);
    const group = await paused();
    first.kill('SIGKILL');
    process.kill(-group, 'SIGKILL');
    repo.write('.git/go', '');
    expect((await task.make()).sh('git status --porcelain; cat app/b.txt')).toBe('b');
  });

  it('a merge that the orphaned git finishes is seen as done', async () => {
    (await task.make()).write('new', '');
    const to = (await task.commit()).output?.commitHash as string;
    const from = repo.commit('Mine', { 'a.txt': 'mine' });
    const merged = repo.git(
      'commit-tree',
      '-p',
      from,
      '-p',
      to,
      '-m',
      'Merge',
      repo.git('merge-tree', from, to),
    );
    repo.script('.git/hooks/reference-transaction', `grep -q refs/heads/main || exit 0; ${pausing()}`);
    const first = worker(
      `await git.exclusively((git) => moveBranch(git, 'main', ${JSON.stringify({ from, to: merged, reason: '' })}))`,
    );
    await paused();
    first.kill('SIGKILL');
    await first;
    const resumed = task.merge({ attempt: 2 });
    repo.write('.git/go', '');
    expect(await resumed).toMatchObject({ status: 'succeeded', output: { commitHash: merged } });
  });

  it("the worktree's locks are cleared, but not that of a git that is running, or the user's", async () => {
    (await task.make()).write('a.txt', 'x');
    const own = (name: string) => `../../repo.worktrees/task/t1/.git/${name}`;
    const branchLock = 'refs/heads/hookline/task/t1.lock';
    const locks = [...['index.lock', 'HEAD.lock', branchLock].map(own), branchLock, 'index.lock'];
    for (const lock of locks) repo.write(`.git/${lock}`, '');
    expect((await task.commit({ attempt: 2 })).output).toMatchObject({ committed: true });
    expect(locks.filter((lock) => repo.has(`.git/${lock}`))).toEqual(['index.lock']);

    task.write('a.txt', 'y');
    repo.script(`.git/${own('hooks/pre-commit')}`, pausing());
    const agents = execa('git', ['commit', '-qam', 'Mine'], { cwd: task.path, env: repo.env });
    await paused();
    expect((await task.act({ operation: 'commit', messageTemplate: 'x', timeout: '2s' })).status).toBe(
      'timed-out',
    );
    expect(repo.has(`.git/${own('index.lock')}`)).toBe(true);
    repo.write('.git/go', '');
    await agents;
  });
});

describe("the user's hooks", () => {
  it('run in a worktree that lacks their ignored folder, for Hookline and for the agent', async () => {
    repo.commit('Hooks', { '.husky/pre-commit': '! git diff --cached | grep -q forbidden\n' });
    repo.write('.husky/_/.gitignore', '*');
    repo.script('.husky/_/pre-commit', 'sh -e "$(dirname "$0")/../pre-commit"');
    repo.git('config', 'core.hooksPath', '.husky/_');
    await (await GitHooks.of(new Git(repo.root, new AbortController().signal))).install();
    (await task.make()).write('a.txt', 'forbidden');
    expect(() => task.sh('git commit -qam x')).toThrow();
    rmSync(join(task.path, '.husky/_'), { recursive: true });
    expect((await task.commit()).error).toMatch(/git commit failed/);
    task.write('a.txt', 'fine');
    expect(await task.land()).toBeUndefined();
    const noted = readdirSync(repo.path('.git/hookline/notes')).map(
      (name) => repo.lines(`.git/hookline/notes/${name}`)[0],
    );
    expect(noted.sort()).toEqual(['post-commit', 'post-merge']);
  });

  it.each([
    ['stages it', '; git add a.txt'],
    ['does not stage it', ''],
  ])('may rewrite a file, in a hook that %s', async (_, staging) => {
    repo.script('.git/hooks/pre-commit', `echo tidy > a.txt${staging}`);
    (await task.make()).write('a.txt', 'untidy');
    expect(await task.land()).toBeUndefined();
    expect([repo.read('a.txt'), await task.sweep()]).toEqual(['tidy\n', 'removed']);
  });
});

describe('a new worktree', () => {
  it('gets copies in which links are links', async () => {
    repo.commit('Ignore', { '.gitignore': 'node_modules/\n.env*\n' });
    repo.script('node_modules/tool/cli.sh', 'echo ran');
    for (const path of ['node_modules/.bin/x', 'node_modules/.cache/big', 'app/.env', '../secrets'])
      repo.write(path, 'text');
    symlinkSync('../tool/cli.sh', repo.path('node_modules/.bin/tool'));
    symlinkSync(repo.path('app'), repo.path('node_modules/app'));
    symlinkSync('../secrets', repo.path('.env'));
    await task.make({ copy: ['node_modules/', '!node_modules/.cache', '**/.env'] });
    expect(task.sh('node_modules/.bin/tool; ls -A node_modules; cat .env app/.env')).toBe(
      'ran\n.bin\napp\ntool\ntexttext',
    );
    expect(['.bin/tool', 'app'].map((link) => readlinkSync(join(task.path, 'node_modules', link)))).toEqual([
      '../tool/cli.sh',
      join(task.path, 'app'),
    ]);
  });

  it.each([
    '語'.repeat(90),
    `${'c'.repeat(130)}/${'t'.repeat(130)}`,
    `${'語'.repeat(200)}/${'語'.repeat(199)}.`,
  ])('is made for a long id', async (subject) => {
    task = await new TaskWorktree(repo, subject).make();
    task.write('new', '');
    expect([await task.land(), await task.sweep()]).toEqual([undefined, 'removed']);
  });

  it.each(['hookline', 'hookline/task', 'hookline/task/t1/old'])(
    'names the branch %s that is in its way, as doctor does',
    async (name) => {
      repo.git('branch', name);
      await expect(task.make()).rejects.toThrow(`beside the branch "${name}"`);
      expect((await repo.run(['doctor'])).stdout).toContain(`git branch --move ${name} `);
      repo.git('branch', '--move', name, 'other');
      expect((await task.make()).worktree.problem).toBeUndefined();
    },
  );

  it('gets its own folder and branch where ids that differ in case would share them', async () => {
    repo.git('config', 'core.ignoreCase', 'true');
    const [lower, upper] = [await task.make(), await new TaskWorktree(repo, 'T1').make()];
    expect(upper.worktree.branch.toLowerCase()).not.toBe(lower.worktree.branch);
    expect(upper.path.toLowerCase()).not.toBe(lower.path.toLowerCase());
  });

  it('is not mistaken for that of another repository, which makes its own in the same root at once', async () => {
    const other = new Repository().create();
    other.commit('Start', { 'a.txt': 'other\n' });
    const root = repo.path('../shared');
    const made = await Promise.allSettled([task.make({ root }), new TaskWorktree(other).make({ root })]);
    const read = made.map((each) =>
      each.status === 'fulfilled' ? each.value.sh('cat a.txt') : String(each.reason),
    );
    other.destroy();
    expect(read).toEqual(['a', 'other']);
  });

  it('has every file although the main checkout is sparse', async () => {
    repo.git('sparse-checkout', 'set', 'nothing');
    (await task.make()).sh('echo x >> app/b.txt');
    expect(await task.land()).toBeUndefined();
    expect([repo.git('show', 'main:app/b.txt'), repo.has('app')]).toEqual(['b\nx', false]);
  });

  it('lies under worktree.root, while one of the last release stays where it is', async () => {
    repo.git('worktree', 'add', '--quiet', '-b', 'hookline/task/t1', '.hookline/worktrees/task/t1');
    repo.write('.hookline/worktrees/ready/t1', '');
    await migrateWorktreeMarkers(new Workspace(repo.root));
    expect(repo.has('.hookline/worktrees/ready/t1')).toBe(false);
    repo.write('.hookline/worktrees/task/t1/old', '');
    repo.write('../trees/task/t3/mine', '');
    const settings = { root: '../trees', setup: 'touch prepared' };
    const [t2, t3] = [
      await new TaskWorktree(repo, 't2').make(settings),
      await new TaskWorktree(repo, 't3').make(settings),
    ];
    expect([(await task.make(settings)).path, t2.path]).toEqual([
      repo.path('.hookline/worktrees/task/t1'),
      join(repo.scratch, 'trees/task/t2'),
    ]);
    expect([await task.land(), onMain()]).toEqual([undefined, ['a.txt', 'app/b.txt', 'old']]);
    for (const each of [t2, t3]) expect(await each.land()).toBeUndefined();
    for (const each of [task, t2, t3]) expect(await each.sweep()).toBe('removed');
    expect([task.worktree.hasRecord, repo.has('../trees/task/t3/mine'), repo.git('branch')]).toEqual([
      false,
      true,
      '* main',
    ]);
  });

  it('that cannot be removed shows in doctor', async () => {
    (await task.make()).write('late', '');
    await task.sweep();
    expect((await repo.run(['doctor'])).stdout).toMatch(
      /✗ worktree of t1: its task is done, but .* is kept: it has uncommitted work: late/,
    );
  });
});
