import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { LandingSteps } from './harness/landing-steps.js';
import { isRunning, waitFor } from './harness/processes.js';
import { Repository } from './harness/repository.js';
import { TaskWorktree } from './harness/task-worktree.js';
import { until } from './harness/until.js';

let repo: Repository;
let queue: LandingSteps;
let start: string;
const tip = () => repo.git('rev-parse', 'main');
const filesIn = (commit: string) => repo.git('ls-tree', '-r', '--name-only', commit).split('\n');
const subjectsOf = ({ merged }: { merged: { subject: string }[] }) => merged.map(({ subject }) => subject);
const MARKED = '<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> main\n';

/** Makes `origin`, and returns git in it and a way for a colleague to push a file to it. */
function withRemote() {
  const remote = repo.addRemote();
  queue.landing.push = true;
  const pushFile = (path: string, text: string) => {
    const clone = join(repo.scratch, 'colleague');
    rmSync(clone, { recursive: true, force: true });
    repo.git('clone', '--quiet', join(repo.scratch, 'origin.git'), clone);
    repo.write(`../colleague/${path}`, text);
    repo.git('-C', clone, 'add', '.');
    repo.git('-C', clone, '-c', 'user.name=C', '-c', 'user.email=c@example.com', 'commit', '-qm', 'Theirs');
    repo.git('-C', clone, 'push', '--quiet');
  };
  return { remote, pushFile };
}

beforeEach(() => {
  repo = new Repository().create();
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  start = repo.commit('Start', { 'a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': '*.log\n' });
  queue = new LandingSteps(repo);
});
afterEach(() => {
  repo.destroy();
});

describe('a submit', () => {
  it('commits what is left once, and never touches the main checkout', async () => {
    repo.write('mine', '');
    expect((await queue.submit('plain')).output).toEqual({});
    const { commit } = await queue.entry('t1', 'echo x > a.txt; touch new');
    expect(repo.git('show', '--name-only', '--format=%s', commit)).toBe('Do t1\n\na.txt\nnew');
    expect((await queue.submit('t1', 'required', { attempt: 2 })).output).toEqual({ commitHash: commit });
    expect((await queue.submit('t1', 'none')).error).toMatch(/has changed a\.txt, new;/);
    expect([tip(), repo.git('status', '--porcelain')]).toEqual([start, '?? mine']);
  });

  it('is refused with no change, also after a merge of the target', async () => {
    const task = await queue.task('t1', 'echo x > a.txt; git commit -qam x; git revert --no-edit HEAD');
    repo.commit('Later', { 'b.txt': 'later\n' });
    (await task.offerBase()).sh('git merge -q --no-edit main');
    expect((await queue.submit('t1')).error).toMatch(/changed nothing against main.*--no-changes/);
    expect((await queue.submit('t1', 'none')).output).toEqual({});
  });

  it('is refused for conflict markers of its own, committed or not, and for no other text', async () => {
    repo.commit('Docs', {
      'guide.md': MARKED,
      'old.md': `${MARKED}old\n`,
      '.gitattributes': '*.fixture conflict-marker-size=32\nlock -diff\n',
    });
    const task = await queue.task('t1', 'echo more >> guide.md; mv old.md new.md');
    task.write('title.md', 'Heading\n=======\n');
    task.write('x.fixture', MARKED);
    task.write('lock', MARKED);
    task.sh('git add -A; git commit -qm x');
    task.write('é "q"\n.txt', MARKED.replaceAll('\n', '\r\n'));
    expect((await queue.submit('t1')).error).toMatch(/^there are conflict markers in lock, é "q"\n\.txt;/);
    task.sh('rm lock é*');
    expect((await queue.submit('t1')).status).toBe('succeeded');
  });

  it.each([
    ['a nested repository', 'git init -q web; touch web/x', /web\/, a nested repository/],
    [
      'another branch',
      'echo x > a.txt; git commit -qam x; git checkout -qb other main; touch y',
      /is on other/,
    ],
    ['a failing git hook', 'touch forbidden', /git commit failed: not that file/],
  ])('is refused for %s', async (_, script, message) => {
    repo.script('.git/hooks/pre-commit', '[ ! -e forbidden ] || { echo not that file; exit 1; }');
    await queue.task('t1', script);
    expect((await queue.submit('t1')).error).toMatch(message);
  });
});

describe('verify', () => {
  it.each(['merge', 'squash'] as const)(
    'lands exactly the approved commits, once, by %s',
    async (strategy) => {
      queue.landing.strategy = strategy;
      queue.verifyWith('ls one two');
      const entries = [await queue.entry('t1', 'touch one'), await queue.entry('t2', 'touch two')];
      const [first, second] = [
        await queue.task('t1', 'touch late; git add late; git commit -qm Late'),
        await queue.task('t2'),
      ];
      const verified = await queue.verify(...entries);
      expect([tip(), verified.base, verified.stdout]).toEqual([start, start, '$ ls one two\none\ntwo']);
      repo.git('gc', '--quiet', '--prune=now');
      for (let time = 0; time < 2; time++) expect(await queue.move(verified)).toEqual({ result: 'moved' });

      const [one = '', two = ''] = verified.merged.map(({ commitHash }) => commitHash);
      expect(repo.git('reflog', '--format=%H', 'main').split('\n')).toEqual([two, start]);
      expect([repo.has('two'), repo.has('late')]).toEqual([true, false]);
      expect(repo.git('log', '-1', '--format=%P', one)).toBe(
        strategy === 'merge' ? `${start} ${entries[0]?.commit}` : start,
      );
      expect(repo.git('log', '-1', '--format=%s%n%(trailers)', one)).toMatch(
        new RegExp(
          `^Do t1\nHookline-Task: t1\nHookline-Commit: ${entries[0]?.commit}\nHookline-Cause: execution/`,
        ),
      );
      expect(await queue.verify(...entries)).toMatchObject({
        base: two,
        candidate: two,
        merged: verified.merged.map(({ subject, commitHash }) => ({ subject, commitHash })),
        conflicts: [],
      });

      expect(await first.sweep({ approved: entries[0]?.commit ?? '', commit: one })).toMatchObject({
        isUnmerged: true,
      });
      expect(await second.sweep({ approved: entries[1]?.commit ?? '', commit: two })).toBe('removed');
      expect([existsSync(first.path), second.worktree.hasRecord]).toEqual([true, false]);
      expect(repo.git('for-each-ref', '--format=%(refname)').replace(/\w{16}/g, 'T1')).toBe(
        'refs/heads/hookline/task/t1\nrefs/heads/main\nrefs/hookline/base/T1\nrefs/hookline/work/T1',
      );
    },
  );

  it('tells a conflict with the target from one with an earlier entry, and finds what a person merged', async () => {
    const stale = await queue.entry('stale', 'echo stale > b.txt');
    const [one, rival] = [
      await queue.entry('t1', 'echo 1 > a.txt'),
      await queue.entry('t2', 'echo 2 > a.txt'),
    ];
    const byHand = await queue.entry('t3', 'touch three');
    repo.commit('Mine', { 'b.txt': 'mine\n' });
    repo.git('merge', '--quiet', '--no-edit', byHand.commit);
    const commitHash = tip();
    repo.commit('Later');
    queue.verifyWith('false');
    const conflicts = [{ subject: 'stale', files: ['b.txt'] }];
    expect(await queue.verify(stale)).toMatchObject({ base: tip(), candidate: tip(), merged: [], conflicts });
    expect(await queue.verify(stale, one, rival, byHand)).toMatchObject({
      merged: [{ subject: 't1' }, { subject: 't3', commitHash }],
      conflicts,
    });
  });

  it('fails for entries that pass only apart, and for a target that fails alone', async () => {
    queue.verifyWith('[ ! -e one ] || [ ! -e two ] || { echo both; echo Error: clash >&2; exit 3; }');
    const [one, two] = [await queue.entry('t1', 'touch one'), await queue.entry('t2', 'touch two')];
    expect(await queue.verify(one, two)).toMatchObject({
      failure: {
        error: 'exited with code 3: Error: clash',
        output: expect.stringMatching(/^both\nError: clash$/m),
      },
      stderr: 'Error: clash',
    });
    await queue.land(one);
    expect((await queue.verify()).failure).toBeUndefined();
    const base = repo.commit('Break it', { two: '' });
    expect(await queue.verify()).toMatchObject({
      base,
      candidate: base,
      failure: { output: expect.stringMatching(/^both\nError: clash$/m) },
    });
    expect(await queue.canGoOn({ base })).toBe(false);
    await queue.land(await queue.entry('mend', 'rm two'));
    expect(await queue.canGoOn({ base })).toBe(true);
  });

  it("has the candidate's own files and setup, and nothing of an earlier run @slow", async () => {
    const [good, bad] = [await queue.entry('t1', 'echo 1 > a.txt'), await queue.entry('t2', 'rm a.txt')];
    repo.write('secret.log', 'copied\n');
    repo.write('b.txt', 'uncommitted\n');
    queue.worktree = { root: '../trees', copy: ['*.log', 'b.txt'], setup: 'cat a.txt >> {{taskId}}.log' };
    const pid = join(repo.scratch, 'pid');
    queue.verifyWith(
      `cat *.log b.txt; echo dirt | tee dirt.log > b.txt; git init -q in; sleep 600 >/dev/null 2>&1 & echo $! > ${pid}`,
    );
    const printed = async (...entries: (typeof good)[]) =>
      (await queue.verify(...entries)).stdout?.split('\n').slice(2);
    expect([await printed(good), await printed()]).toEqual([
      ['1', 'copied', 'b'],
      ['a', 'copied', 'b'],
    ]);
    await until('the server to end', () => !isRunning(repo.read('../pid').trim()));
    expect((await queue.verify(bad)).failure).toMatchObject({
      command: queue.worktree.setup,
      output: expect.stringContaining('a.txt'),
    });
  });

  it('leaves alone the verify of another repository, whose step has the same id', async () => {
    const other = new Repository().create();
    other.commit('Start');
    const theirs = new LandingSteps(other);
    theirs.verifyWith(`touch ${other.scratch}/began; ${waitFor(`${other.scratch}/go`)}`);
    const verify = (steps: LandingSteps) =>
      steps.run({ step: 'verify', entries: [], ...steps.landing }, { job: 'execution/same' });
    const waiting = verify(theirs);
    await until('their verify to begin', () => existsSync(join(other.scratch, 'began')));
    await verify(queue);
    other.write('../go', '');
    const { status, output } = await waiting;
    other.destroy();
    expect([status, output?.failure]).toEqual(['succeeded', undefined]);
  });

  it('tries a command again, stops it at its timeout, and says when it is not found', async () => {
    const count = join(repo.scratch, 'count');
    queue.verifyWith(`echo >> ${count}; [ $(wc -l < ${count}) = 2 ]`, { retry: 2 });
    expect([(await queue.verify()).failure, repo.lines('../count').length]).toEqual([undefined, 2]);
    queue.verifyWith('sleep 600', { timeout: 100 });
    expect((await queue.verify()).failure?.error).toBe('timed out after 100ms');
    queue.verifyWith('no-such-program');
    expect((await queue.verify()).failure?.error).toMatch(/no-such-program.*was not found.*landing\.verify/);
  });

  it("runs the user's hooks on the merged tree, and takes a refusal for a failure @slow", async () => {
    const [good, bad] = [await queue.entry('t1', 'touch one'), await queue.entry('t2', 'touch forbidden')];
    const last = await queue.entry('t3', 'touch three');
    repo.script(
      '.git/hooks/pre-merge-commit',
      'git rev-parse MERGE_HEAD >/dev/null && ! git diff --cached --name-only | grep forbidden',
    );
    repo.script('.git/hooks/commit-msg', 'echo "Checked: yes" >> "$1"');
    repo.script('.git/hooks/post-commit', `touch ${repo.path('announced')}`);
    expect((await queue.verify(good, bad)).failure).toMatchObject({
      command: 'pre-merge-commit',
      output: expect.stringMatching(/^forbidden$/m),
    });
    const { merged } = await queue.land(good, last);
    expect(
      repo.git('log', '--first-parent', '--reverse', '--format=%H', '--grep=Checked: yes').split('\n'),
    ).toEqual(merged.map(({ commitHash }) => commitHash));
    expect(repo.has('announced')).toBe(false);
  });

  it("names a missing target and never creates it, but starts a chain's new branch from it", async () => {
    repo.git('switch', '--quiet', '--create', 'mine');
    repo.commit('Mine');
    await new TaskWorktree(repo, 'c/t').make({ base: 'release', target: 'main' });
    await queue.task('t1', 'touch one');
    expect(repo.git('rev-parse', 'release', 'hookline/tasks/c/t', 'hookline/task/t1')).toBe(
      [start, start, start].join('\n'),
    );
    queue.landing.target = queue.worktree.base = 'trunk';
    await expect(queue.task('t2')).rejects.toThrow('there is no branch "trunk"');
    await expect(queue.verify()).rejects.toThrow('there is no branch "trunk"');
    expect([(await queue.submit('t1')).status, repo.git('branch', '--list', 'trunk')]).toEqual([
      'succeeded',
      '',
    ]);
  });

  it('lands the further work of a task that was squashed before @slow', async () => {
    queue.landing.strategy = 'squash';
    await queue.land(await queue.entry('t1', 'echo first > a.txt; touch undone'));
    repo.commit('Mine', { 'b.txt': 'mine\n' });
    expect((await queue.submit('t1')).error).toMatch(/changed nothing/);
    const further = await queue.entry('t1', 'echo second > a.txt; rm undone');
    expect(await queue.diff({ subject: 't1', submitted: further.commit })).toMatchObject({
      diff: expect.stringContaining('-first\n+second'),
    });
    await queue.land(further);
    expect([repo.read('a.txt'), repo.has('undone')]).toEqual(['second\n', false]);

    const task = await queue.task('t1', 'echo third > a.txt');
    await queue.update('t1');
    expect(task.sh('git status --porcelain; cat a.txt b.txt')).toBe('third\nmine');
    await queue.land(await queue.entry('t1'));
    expect(repo.git('log', '--format=%s')).toBe('Do t1\nDo t1\nMine\nDo t1\nStart');
  });
});

describe('a move', () => {
  it('is outdated when someone has committed meanwhile, and leaves a checkout of another branch alone', async () => {
    const entry = await queue.entry('t1', 'touch one');
    const verified = await queue.verify(entry);
    const mine = repo.commit('Mine', { mine: '' });
    expect([await queue.move(verified), tip()]).toEqual([{ result: 'outdated' }, mine]);
    repo.git('switch', '--quiet', '--create', 'other');
    await queue.land(entry);
    expect([filesIn('main'), repo.has('one')]).toEqual([expect.arrayContaining(['mine', 'one']), false]);
  });

  it('waits for uncommitted work that is in the way, and touches and pushes nothing', async () => {
    const { remote } = withRemote();
    const verified = await queue.verify(
      await queue.entry('t1', 'echo 1 > a.txt; mkdir d; touch new d/x out.log; git add -f out.log'),
    );
    const mine = ['a.txt', 'd', 'new', 'out.log'];
    for (const path of [...mine, 'b.txt', 'other']) repo.write(path, 'mine');
    repo.git('update-index', '--assume-unchanged', 'a.txt');
    repo.git('config', 'merge.autoStash', 'true');
    expect(await queue.move(verified)).toMatchObject({
      result: 'obstructed',
      reason: expect.stringContaining(`: ${mine.join(', ')};`),
    });
    expect([tip(), remote('branch'), repo.read('a.txt'), await queue.canGoOn(verified)]).toEqual([
      start,
      '',
      'mine',
      false,
    ]);

    for (const path of mine) rmSync(repo.path(path));
    repo.git('update-index', '--no-assume-unchanged', 'a.txt');
    repo.write('a.txt', 'a\n');
    expect([await queue.canGoOn(verified), await queue.move(verified)]).toEqual([true, { result: 'moved' }]);
    expect([remote('rev-parse', 'main'), repo.git('status', '--porcelain')]).toEqual([
      verified.candidate,
      ' M b.txt\n?? other',
    ]);
  });

  it.each([
    ['deleted', 'rm a.txt'],
    ['hidden from git', 'git update-index --assume-unchanged a.txt; echo mine > a.txt'],
    ['ignored', 'echo mine > out.log'],
  ])('waits for a file that is %s, where nothing is pushed', async (_, script) => {
    const verified = await queue.verify(
      await queue.entry('t1', 'echo 1 | tee a.txt > out.log; git add -f out.log'),
    );
    repo.git('-c', `alias.sh=!${script}`, 'sh');
    expect([await queue.move(verified), tip()]).toMatchObject([{ result: 'obstructed' }, start]);
  });

  it('waits for a rebase, a bisect and a merge, and finishes a fast-forward that was killed', async () => {
    repo.git('switch', '--quiet', '--create', 'side');
    repo.commit('Side');
    repo.git('switch', '--quiet', 'main');
    repo.commit('Mine', { mine: '' });
    const verified = await queue.verify(await queue.entry('t1', 'touch one'));
    for (const [name, begin, end] of [
      ['rebase', '-c sequence.editor=sed\t-i\ts/^pick/edit/ rebase -qi HEAD~', 'rebase --abort'],
      ['bisect', 'bisect start', 'bisect reset'],
      ['merge', 'merge -q --no-commit side', 'merge --abort'],
    ] as const) {
      repo.git(...begin.split(' '));
      expect(await queue.move(verified)).toMatchObject({
        result: 'obstructed',
        reason: expect.stringContaining(`a ${name} `),
      });
      repo.git(...end.split(' '));
    }
    repo.git('read-tree', '-m', '-u', verified.candidate);
    expect([await queue.move(verified), repo.git('status', '--porcelain')]).toEqual([
      { result: 'moved' },
      '',
    ]);
  });

  it('takes in what others have pushed, and reports any other refusal', async () => {
    const { remote, pushFile } = withRemote();
    repo.git('push', '--quiet', 'origin', 'main');
    const base = repo.commit('Not pushed', { local: '' });
    const entry = await queue.entry('t1', 'touch one');
    const outdated = await queue.verify(entry);
    pushFile('theirs', '');
    expect([await queue.move(outdated), tip()]).toEqual([{ result: 'outdated' }, base]);

    queue.verifyWith('ls local theirs one');
    const verified = await queue.verify(entry);
    repo.script('../origin.git/hooks/pre-receive', 'echo main is protected; exit 1');
    expect(await queue.move(verified)).toEqual({
      result: 'refused',
      reason: expect.stringContaining('main is protected'),
    });
    expect([verified.base, verified.failure, tip()]).toEqual([base, undefined, base]);
    rmSync(repo.path('../origin.git/hooks/pre-receive'));
    await queue.move(verified);
    expect([tip(), remote('rev-parse', 'main')]).toEqual([verified.candidate, verified.candidate]);
  });

  it.each(['merge', 'squash'] as const)(
    'lands a %s once after a crash that follows its push',
    async (strategy) => {
      const { remote, pushFile } = withRemote();
      queue.landing.strategy = strategy;
      const crashed = async (subject: string) => {
        const entry = await queue.entry(subject, `touch ${subject}`);
        const verified = await queue.verify(entry);
        repo.git('push', '--quiet', 'origin', `${verified.candidate}:refs/heads/main`);
        return { entry, verified };
      };
      const first = await crashed('t1');
      pushFile('theirs', '');
      expect([await queue.move(first.verified), tip()]).toEqual([
        { result: 'moved' },
        first.verified.candidate,
      ]);

      const { entry, verified } = await crashed('t2');
      repo.commit('Mine', { mine: '' });
      expect(await queue.move(verified)).toEqual({ result: 'outdated' });
      expect((await queue.land(entry)).merged).toEqual(verified.merged);
      expect([
        remote('rev-parse', 'main'),
        repo.git('log', '--format=%s', '--grep=Hookline-Task: t2'),
      ]).toEqual([tip(), 'Do t2']);
    },
  );
});

describe('an update', () => {
  it('leaves conflicts marked, and the next submit ends the merge with no "git add"', async () => {
    const task = await queue.task('t1', 'echo task > a.txt; echo task > b.txt');
    await queue.submit('t1');
    rmSync(repo.path('b.txt'));
    repo.commit('Mine', { 'a.txt': 'mine\n', mine: '' });
    rmSync(task.path, { recursive: true });
    queue.worktree.setup = 'ls mine > setup.log || :';
    for (let time = 0; time < 2; time++) expect((await queue.update('t1')).status).toBe('succeeded');
    expect(task.sh('cat a.txt setup.log')).toBe(
      '<<<<<<< HEAD\ntask\n=======\nmine\n>>>>>>> refs/heads/main\nmine',
    );
    expect((await queue.submit('t1')).error).toMatch(/conflict markers in a\.txt;/);
    expect(await queue.diff({ subject: 't1' })).not.toMatchObject({
      diff: expect.stringContaining('b/mine'),
    });

    // Keeping the task's side of every conflict leaves nothing to commit but the merge itself.
    await queue.land(await queue.entry('t1', 'echo task > a.txt; rm mine'));
    expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['task\n', 'task\n']);
    expect([(await queue.update('none')).output, repo.git('branch', '--list', '*none')]).toEqual([{}, '']);
  });

  it("shows a conflict with the remote's commits, which a commit action may end too", async () => {
    const { pushFile } = withRemote();
    repo.git('push', '--quiet', 'origin', 'main');
    const entry = await queue.entry('t1', 'echo task > a.txt');
    pushFile('a.txt', 'theirs\n');
    expect(await queue.verify(entry)).toMatchObject({ candidate: start, conflicts: [{ files: ['a.txt'] }] });
    await queue.update('t1');
    const task = await queue.task('t1');
    expect((await task.commit({ config: { landing: {} } })).error).toMatch(/conflict markers in a\.txt/);
    task.write('a.txt', 'both\n');
    expect((await task.commit({ config: { landing: {} } })).status).toBe('succeeded');
    expect(subjectsOf(await queue.land(await queue.entry('t1')))).toEqual(['t1']);

    pushFile('a.txt', 'theirs again\n');
    repo.commit('Mine', { 'a.txt': 'mine\n' });
    await expect(queue.verify()).rejects.toThrow('main conflicts with origin/main in a.txt');
  });

  it('makes a merge again that was killed while it wrote files', async () => {
    const task = await queue.task('t1', 'echo task > a.txt');
    repo.commit('Mine', {
      'a.txt': 'mine\n',
      new: 'new\n',
      'z.slow': 'z\n',
      '.gitattributes': '*.slow filter=slow\n',
    });
    const [group, go] = [repo.path('.git/group'), repo.path('.git/go')];
    repo.git('config', 'filter.slow.smudge', `ps -o pgid= -p $$ > ${group}; ${waitFor(go)}; cat`);
    const stop = new AbortController();
    const killed = queue.update('t1', { job: 'execution/1', stop });
    const pid = await until('git to pause', () => Number(repo.read('.git/group')) || undefined);
    process.kill(-pid, 'SIGKILL');
    stop.abort({ status: 'interrupted' });
    await killed;
    expect(existsSync(join(task.path, 'new'))).toBe(true);
    repo.write('.git/go', '');
    await queue.update('t1', { job: 'execution/1', attempt: 2 });
    expect(task.sh('git status --porcelain; grep -c "^<" a.txt')).toBe(
      'A  .gitattributes\nUU a.txt\nA  new\nA  z.slow\n1',
    );
  });
});

it("shows a task's own changes before and after it lands, and leaves its index alone", async () => {
  const task = await queue.task('t1', 'echo one > a.txt; git commit -qam x; echo two > new');
  repo.commit('Mine', { 'b.txt': 'mine\n' });
  const stat = {
    diff: ' a.txt | 2 +-\n new   | 1 +\n 2 files changed, 2 insertions(+), 1 deletion(-)\n',
  };
  expect([await queue.diff({ subject: 't1', stat: true }), task.sh('git status --porcelain')]).toEqual([
    stat,
    '?? new',
  ]);
  const entry = await queue.entry('t1');
  task.write('big', 'line\n'.repeat(100_000));
  expect(await queue.diff({ subject: 't1' })).toEqual({
    diff: expect.stringMatching(/\+line\n$/),
    next: expect.any(Number),
  });
  expect(await queue.diff({ subject: 't1', stat: true, submitted: entry.commit })).toEqual(stat);
  expect(
    await queue.diff({ subject: 't1', stat: true, landed: (await queue.land(entry)).candidate }),
  ).toEqual(stat);
  expect(await queue.diff({ subject: 'none' })).toEqual({ refusal: 'none has no worktree or branch' });
});
