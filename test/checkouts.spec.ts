import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { execa, execaSync } from 'execa';
import { Workspace, WorktreeRecords } from '#workspace';
import { LandingSteps } from './harness/landing-steps.js';
import { Repository } from './harness/repository.js';
import { TaskWorktree } from './harness/task-worktree.js';

let repo: Repository;
let queue: LandingSteps;
const filesIn = (revision: string) => repo.git('ls-tree', '-r', '--name-only', revision).split('\n');
const changedBy = (commit: string) => repo.git('diff', '--name-only', 'main', commit);
const sh = (script: string) => repo.git('-c', `alias.sh=!set -e; ${script}`, 'sh');

beforeEach(() => {
  repo = new Repository().create();
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  repo.commit('Start', { 'a.txt': 'a\n', lock: '1\n', 'src/x': 'x\n', '.gitignore': 'deps/\ndist/\n' });
  queue = new LandingSteps(repo);
});
afterEach(() => {
  repo.destroy();
});

describe("a task's own repository", () => {
  it("keeps its stash, branches, settings and hooks from the user's and from another task's", async () => {
    queue.worktree.setup = 'git config core.hooksPath "$PWD/.husky"';
    const users = () => [
      repo.read('.git/config'),
      readdirSync(repo.path('.git/hooks')),
      repo.git('stash', 'list'),
    ];
    const before = users();
    const tasks = [await queue.task('t1'), await queue.task('t2')];
    for (const task of tasks)
      task.sh(`echo ${task.subject} > a.txt; git stash -q; git tag v; touch .git/hooks/mine`);
    expect(tasks.map((task) => task.sh('git stash pop -q; cat a.txt'))).toEqual(['t1', 't2']);
    await queue.land(await queue.entry('t1', 'git branch -q -D main'));
    expect([users(), repo.git('tag'), repo.read('a.txt')]).toEqual([before, '', 't1\n']);
  });

  it("has the user's tags and remotes, without their credentials", async () => {
    sh(
      'git tag v1; git remote add origin https://me:pass-0001@example.test/x; git config http.extraHeader pass-0002',
    );
    const task = await queue.task('t1');
    expect(task.sh('git describe --tags; git remote get-url origin; ! grep -r pass-000 .git')).toBe(
      'v1\nhttps://example.test/x',
    );
  });

  it('keeps its objects when the user rewrites its start, deletes its branch and prunes', async () => {
    repo.commit('Draft', { draft: 'draft\n' });
    const task = await queue.task('t1', 'touch new');
    sh(`git rm -q draft; git commit -q --amend --allow-empty -m Final; git branch -qD hookline/task/t1
        git reflog expire --expire=now --all; git gc -q --prune=now`);
    expect(task.sh('git show HEAD:draft')).toBe('draft');
    expect(filesIn((await queue.land(await queue.entry('t1'))).candidate)).toEqual([
      '.gitignore',
      'a.txt',
      'lock',
      'new',
      'src/x',
    ]);
  });

  it('starts from one commit, though the target moves while it is made', async () => {
    const later = repo.commit('Later', { theirs: '' });
    sh('git reset -q --hard HEAD^');
    const move = `git update-ref refs/heads/main ${later}`;
    repo.script(
      '.git/hooks/reference-transaction',
      `[ $1 != committed ] || ! grep -q hookline/task || ${move}`,
    );
    const { commit } = await queue.entry('t1', 'touch new');
    expect([repo.git('rev-parse', 'main'), repo.git('diff', '--name-status', `main...${commit}`)]).toEqual([
      later,
      'A\tnew',
    ]);
  });

  it.each([
    ['renamed', 'repo2', undefined],
    ['moved', 'deep/repo', undefined],
    ['renamed with its worktrees', 'repo2', 'repo2.worktrees'],
  ])('goes on with uncommitted work after the repository was %s', async (_, name, worktrees) => {
    await queue.task('t1', 'touch first; git add first; git commit -qm First; touch second');
    mkdirSync(join(repo.scratch, 'deep'));
    renameSync(repo.root, join(repo.scratch, name));
    if (worktrees) renameSync(`${repo.root}.worktrees`, join(repo.scratch, worktrees));
    queue = new LandingSteps(repo, `../${name}`);
    await queue.land(await queue.entry('t1', 'git status -s; touch third'));
    expect(readdirSync(join(repo.scratch, name))).toEqual(
      expect.arrayContaining(['first', 'second', 'third']),
    );
  });

  it('is made from the linked worktree of an earlier release, with its merge and its submodule as they are @slow', async () => {
    const path = `${repo.root}.worktrees/task/t1`;
    sh(`git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm Lib
        git worktree add -q -b hookline/task/t1 ${path}; echo main > a.txt; git commit -qam Mine; cd ${path}
        unset GIT_DIR GIT_WORK_TREE; git -c protocol.file.allow=always submodule -q update --init
        echo task > a.txt; git commit -qam Task; git merge -q main || :; touch uncommitted`);
    const records = new WorktreeRecords(new Workspace(repo.root));
    await records.write({
      ...records.initial('t1'),
      state: 'ready',
      path: '../repo.worktrees/task/t1',
      base: 'main',
    });
    const task = await queue.task('t1');
    expect(task.sh('git status --porcelain; git -C lib log -1 --format=%s')).toBe(
      'UU a.txt\n?? uncommitted\nStart',
    );
    await queue.land(await queue.entry('t1', 'echo both > a.txt'));
    expect([repo.has('uncommitted'), existsSync(repo.path('.git/worktrees/t1')), await task.sweep()]).toEqual(
      [true, false, 'removed'],
    );
  });
});

describe('a handover', () => {
  it("signs the agent's own commits, once", async () => {
    execaSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', repo.path('../key')]);
    sh(
      `git config gpg.format ssh; git config user.signingKey ${repo.path('../key')}; git config commit.gpgSign true`,
    );
    const { commit } = await queue.entry(
      't1',
      "touch one; git add one; git commit -qm One --author 'Al <al@example.com>'; touch two",
    );
    for (const each of [commit, `${commit}^`])
      expect(repo.git('cat-file', '-p', each)).toContain('SSH SIGNATURE');
    expect(repo.git('log', '--format=%an %s', `main..${commit}`)).toBe('Zoë Tester One\nAl One');
    expect((await queue.entry('t1')).commit).toBe(commit);
  });

  it('brings the contents of Git LFS', async () => {
    sh('git lfs install --local; git lfs track "*.bin"; echo old > old.bin; git add -A; git commit -qm LFS');
    queue.verifyWith('grep -q new new.bin && grep -q old old.bin');
    await queue.land(await queue.entry('t1', 'grep -q ^old old.bin; echo new > new.bin'));
    expect([repo.read('new.bin'), repo.git('show', 'main:new.bin')]).toEqual([
      'new\n',
      expect.stringContaining('oid sha256'),
    ]);
  });

  it('leaves a branch alone that the user has checked out, and loses no commit of theirs', async () => {
    const task = await queue.task('t1', 'touch one');
    sh('git switch -q hookline/task/t1');
    await task.handOver();
    expect(repo.git('status', '--porcelain')).toBe('');
    const mine = repo.commit('Mine', { mine: '' });
    sh('git switch -q main');
    expect((await queue.submit('t1')).error).toContain(`run "git merge ${mine}" there`);
    expect(changedBy((await queue.entry('t1', `git merge -q ${mine}`)).commit)).toBe('mine\none');
  });

  it.each([
    ['leaves it alone', 'touch new', 'new'],
    ['commits all', 'touch new; git add -A; git commit -qm All', 'new'],
    ['changes it', 'echo mine >> lock', 'lock'],
  ])('takes what the setup wrote only as the work of an agent that %s', async (_, script, changed) => {
    queue.worktree.setup = 'echo rewritten > lock; touch made';
    const entry = await queue.entry('t1', script);
    expect(changedBy(entry.commit)).toBe(changed);
    if (changed === 'lock') return;
    repo.commit('Upgrade', { lock: '2\n' });
    expect((await queue.update('t1')).error).toBeUndefined();
    await queue.land(await queue.entry('t1'));
    expect([repo.read('lock'), repo.has('made'), await new TaskWorktree(repo).sweep()]).toEqual([
      '2\n',
      false,
      'removed',
    ]);
  });
});

describe('a cancelled task', () => {
  it('keeps its work on its branch, gives up its checkout, and goes on from there', async () => {
    const task = await queue.task('t1', 'echo x > a.txt; git commit -qam x; touch half');
    const { path } = task;
    expect([await task.cancel(), existsSync(path), changedBy('hookline/task/t1')]).toEqual([
      'removed',
      false,
      'a.txt\nhalf',
    ]);
    expect((await queue.task('t1')).sh('git status --porcelain; cat a.txt')).toBe('?? half\nx');
    task.sh('git stash -qu');
    expect(await task.cancel()).toEqual({ reason: expect.stringContaining('the stash') });
  });

  it('leaves at most four checkouts idle, whose size doctor gives', async () => {
    const tasks = [];
    for (const subject of ['a', 'b', 'c', 'd', 'e']) tasks.push(await queue.task(subject));
    for (const task of tasks) await task.cancel();
    expect(readdirSync(`${repo.root}.worktrees/slots`).filter((name) => name !== '.gitignore')).toHaveLength(
      4,
    );
    expect((await repo.run(['doctor'])).stdout).toMatch(/idle checkouts.*4 kept for reuse, \d+ MiB/);
  });
});

describe('a reused checkout', () => {
  const setups = () => repo.lines('../setups').length;
  const INSTALL = 'echo >> $HOME/setups; mkdir -p deps; cp lock deps/version';
  const useAndFree = async (subject: string, script = ':') => {
    const task = await queue.task(subject);
    const printed = task.sh(script);
    expect(await task.cancel()).toBe('removed');
    return printed;
  };

  it('runs the setup again only when its inputs, the copies or the installed files differ', async () => {
    repo.write('.git/info/exclude', '.env\n');
    repo.write('.env', '1');
    queue.worktree = { ...queue.worktree, setup: INSTALL, inputs: ['lock'], copy: ['.env'] };
    const first = await useAndFree(
      't1',
      `mkdir dist deps/.cache; touch dist/x deps/.cache/x; pwd -P; cd ${repo.root}.worktrees/task/t1; pwd -P`,
    );
    repo.commit('Other', { 'a.txt': 'other\n' });
    expect([
      await useAndFree('t2', 'pwd -P; pwd -P; find deps dist .env 2>/dev/null | cat; cat a.txt'),
      setups(),
    ]).toEqual([`${first}\ndeps\ndeps/version\n.env\nother`, 1]);
    repo.commit('Upgrade', { lock: '2\n' });
    expect([await useAndFree('t3', 'cat deps/version; echo 3 > deps/version'), setups()]).toEqual(['2', 2]);
    expect([await useAndFree('t4', 'cat deps/version'), setups()]).toEqual(['2', 3]);
    repo.write('.env', '2');
    expect([await useAndFree('t5', 'cat .env'), setups()]).toEqual(['2', 4]);
  });

  it('is not one in which a program still works', async () => {
    const task = await queue.task('t1');
    const server = execa('sleep', ['600'], { cwd: task.path, reject: false });
    await task.cancel();
    server.kill();
    expect(readdirSync(`${repo.root}.worktrees/slots`)).toEqual(['.gitignore']);
  });

  it("gets no copy or hook through a link that a commit has in a folder's place", async () => {
    const entry = await queue.entry('t1', `ln -s ${repo.scratch} config`);
    repo.write('config/secret', '');
    queue.worktree.copy = ['config/secret'];
    await queue.verify(entry);
    expect(repo.has('../secret')).toBe(false);
  });

  /** What a careless task or verify command does to its checkout. */
  const MESSES = [
    'mkdir -p dist; echo stale > dist/out',
    'echo patched >> deps/version',
    'echo 9 > deps/version; touch -r lock deps/version',
    'rm deps/version',
    'mkdir -p deps/extra/empty; touch deps/extra/index',
    'rm -rf deps; ln -s src deps',
    'echo y > src/x; git update-index --assume-unchanged src/x',
    'rm -rf src; ln -s deps src',
    'chmod +x a.txt; chmod 700 src',
    'mkdir -p src/.git; mkfifo dist.pipe',
    'git config core.autocrlf true; echo "* text eol=crlf" > .git/info/attributes',
    ':',
  ];
  const CHANGES = [
    'echo $N > lock',
    'echo $N > src/x',
    'echo $N > src/new$N',
    'echo $N > a.txt',
    'echo "a.txt eol=crlf" >> .gitattributes',
    ':',
  ];
  const LOOK = `find . -name .git -path ./.git -prune -o -printf '%p %y %m\\n' | sort; find . -path ./.git -prune -o -type f -print | sort | xargs cat`;

  it.each([
    ['installs', INSTALL, 1],
    ['also builds from the sources @slow', `${INSTALL}; cat src/* > deps/built`, 2],
  ])('is what a fresh one would be, after any run of tasks, with a setup that %s', async (_, setup, seed) => {
    let state = seed;
    const pick = (items: string[]) => items[(state = (state * 48_271) % 2_147_483_647) % items.length] ?? '';
    queue.worktree = { ...queue.worktree, setup, inputs: ['lock'] };
    const rounds = 14;
    for (let round = 0; round < rounds; round++) {
      const [change, mess, ending] = [pick(CHANGES), pick(MESSES), pick(['cancel', 'crash'])];
      sh(`N=${round}; ${change}; git add -A; git commit -q --allow-empty -m ${round}`);
      const fresh = execaSync(
        'sh',
        [
          '-ec',
          `git clone -q ${repo.root} fresh${round}; cd fresh${round}; ${setup.replace(/^.*?;/, '')}; ${LOOK}`,
        ],
        {
          cwd: repo.scratch,
        },
      ).stdout;

      queue.verifyWith(`(${LOOK}) > ${repo.scratch}/seen; ${mess}`);
      await queue.verify();
      const task = await queue.task(`t${round}`);
      expect({ round, seen: [task.sh(LOOK), repo.read('../seen').trimEnd()] }).toEqual({
        round,
        seen: [fresh, fresh],
      });
      task.sh(mess);
      if (ending === 'crash') writeFileSync(join(realpathSync(task.path), '.git/index.lock'), '');
      expect(await task.cancel()).toBe('removed');
    }
    expect(setups()).toBeLessThan(2 * rounds);
  });
});
