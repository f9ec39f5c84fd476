import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import type { Finding } from '#contracts/findings';
import type { AuditedTask } from '../libs/landing/src/questions.js';
import { LandingSteps } from './harness/landing-steps.js';
import { Repository } from './harness/repository.js';

let repo: Repository;
let queue: LandingSteps;
const tip = () => repo.git('rev-parse', 'main');
const filesOnMain = () => repo.git('ls-tree', '-r', '--name-only', 'main').split('\n');
const sh = (script: string) => repo.git('-c', `alias.sh=!set -e; ${script}`, 'sh');
const entryOf = async (subject: string) => {
  const { output, error } = await queue.submit(subject);
  expect(error).toBeUndefined();
  return { subject, title: subject, commit: output?.commitHash as string };
};

beforeEach(() => {
  repo = new Repository().create();
  Object.assign(process.env, { HOME: repo.env.HOME, XDG_CONFIG_HOME: repo.env.XDG_CONFIG_HOME });
  repo.commit('Start', { 'a.txt': 'a\n', 'b.txt': 'b\n' });
  queue = new LandingSteps(repo);
});
afterEach(() => {
  repo.destroy();
});

describe('what the user has removed from the target', () => {
  const AMEND = 'git rm -q creds.env; git commit -q --amend --no-edit';
  const mistake = () => repo.commit('Oops', { 'creds.env': 'KEY=1\n', 'b.txt': 'mine\n' });
  const expectOnlyOwnWork = () => {
    expect(filesOnMain()).toEqual(['a.txt', 'b.txt', 'new']);
    expect(repo.git('log', '--oneline', '--full-history', 'main', '--', 'creds.env')).toBe('');
  };

  it.each([
    ['an amend', AMEND],
    ['a reset', 'git reset -q --hard HEAD^'],
    [
      'an amend that leaves no reflog',
      `${AMEND}; git reflog expire --expire=now --all; git gc -q --prune=now`,
    ],
  ])('does not come back after %s', async (_, rewrite) => {
    mistake();
    await queue.task('t1', 'touch new; git add new; git commit -qm New');
    sh(rewrite);
    expect(await queue.diff({ subject: 't1' })).toMatchObject({ diff: expect.not.stringContaining('creds') });
    await queue.land(await entryOf('t1'));
    expectOnlyOwnWork();
  });

  it.each(['git merge -q --no-edit main', 'git rebase -q main'])(
    'does not come back by "%s"',
    async (catchUp) => {
      const task = await queue.task('t1', 'touch new; git add new; git commit -qm New');
      mistake();
      (await task.offerBase()).sh(catchUp);
      const entry = await entryOf('t1');
      sh(AMEND);
      await queue.land(entry);
      expectOnlyOwnWork();
    },
  );

  it("does not come back by a hook's merge, however often that runs", async () => {
    mistake();
    const task = await queue.task('t1', 'touch new');
    sh('git reset -q --hard HEAD^');
    expect(await task.land()).toBeUndefined();
    expect((await task.merge({ attempt: 2 })).output).toMatchObject({ merged: false });
    expectOnlyOwnWork();
  });

  it('leaves the worktree of a task that is sent back, and is no change of its own', async () => {
    mistake();
    const task = await queue.task('t1');
    sh(AMEND);
    expect((await queue.submit('t1')).error).toMatch(/changed nothing/);
    task.sh('touch new');
    await queue.update('t1');
    expect(task.sh('ls')).not.toContain('creds.env');
    await queue.land(await entryOf('t1'));
    expectOnlyOwnWork();
  });

  it("is not the task's own commits, which the user tried on the target first", async () => {
    const entry = await queue.entry('t1', 'touch new');
    sh(`git merge -q ${entry.commit}; git reset -q --hard HEAD^`);
    await queue.land(entry);
    expectOnlyOwnWork();
  });
});

it('fails a verify that changes tracked files, whatever the setup changed and whatever else it leaves', async () => {
  queue.worktree.setup = 'echo setup >> b.txt';
  const entry = await queue.entry('t1', 'echo unfixed > a.txt');
  queue.verifyWith('touch report.xml a.txt');
  expect((await queue.verify(entry)).failure).toBeUndefined();
  for (const [fix, file] of [
    ['echo fixed > a.txt', 'a.txt'],
    ['echo fixed > a.txt; git commit -qm Fix a.txt', 'a.txt'],
    ['grep -q ^fixed a.txt || { echo fixed > a.txt; exit 1; }', 'a.txt'],
    ['echo more >> b.txt', 'b.txt'],
    ['rm a.txt', 'a.txt'],
  ] as const) {
    queue.verifyWith(fix, { retry: 1 });
    expect((await queue.verify(entry)).failure?.error).toContain(`changed tracked files: ${file};`);
  }
});

it('names the definitions that a task changes, in a workspace that is a subfolder', async () => {
  repo.commit('Workspace', { 'app/.hookline/hooks.yaml': '[]\n', 'app/main.js': '' });
  queue = new LandingSteps(repo, 'app');
  await queue.task(
    't1',
    `git mv .hookline/hooks.yaml hooks.yaml; mkdir -p .Hookline .claude/agents ../.hookline
     touch .Hookline/config.yaml .claude/agents/review.md .claude/notes.md ../.hookline/other.yaml; ln -s .. .codex`,
  );
  const findings = (await queue.submit('t1')).output?.findings as Finding[];
  expect(findings.map(({ file }) => file).sort()).toEqual([
    'app/.Hookline/config.yaml',
    'app/.claude/agents/review.md',
    'app/.claude/notes.md',
    'app/.codex',
    'app/.hookline/hooks.yaml',
  ]);
});

describe.each([
  ['merge', ''],
  ['squash', '@slow'],
] as const)('the audit of a target, after a %s %s', (strategy, _tag) => {
  const OTHER_WORK = 'echo x >> other; git add other; git commit -qm Other';
  const REVERT = `git revert --no-edit ${strategy === 'merge' ? '-m1' : ''}`;
  /** Each is what the user does after `one` and `two` have landed, and the tasks that the target then holds. */
  const CASES = [
    [OTHER_WORK, 'one two'],
    ['git mv two.txt renamed; echo edited > a.txt; git commit -qam Mine', 'one two'],
    [`${REVERT} HEAD; ${OTHER_WORK}`, 'one'],
    [`${REVERT} HEAD; echo edited > a.txt; git commit -qam Mine`, 'one'],
    [`${REVERT} HEAD; git revert --no-edit HEAD`, 'one two'],
    [`${REVERT} -n HEAD; git commit -qm 'No sign of it'`, 'one'],
    ['git reset -q --hard HEAD~2', ''],
    [`git reset -q --hard HEAD^; git reflog expire --expire=now --all; git gc -q --prune=now`, 'one'],
    ['git commit -q --amend -m Reworded', 'one two'],
    ['git rm -q two.txt; echo one > a.txt; git commit -qa --amend --allow-empty --no-edit', 'one'],
    ['git reset -q --soft HEAD~2; git commit -qm Both', 'one two'],
    [`git switch -qc theirs HEAD~2; ${OTHER_WORK}; git rebase -q theirs main`, 'one two'],
    [
      `git switch -qc theirs HEAD~2; ${OTHER_WORK}; git merge -q --no-edit main; git checkout -qB main`,
      'one two',
    ],
  ] as const;

  it('tells work that is gone from work that was changed, moved or rewritten', async () => {
    queue.landing.strategy = strategy;
    const tasks: AuditedTask[] = [];
    for (const subject of ['one', 'two']) {
      const entry = await queue.entry(subject, `echo ${subject} | tee a.txt > ${subject}.txt`);
      await queue.land(entry);
      tasks.push({ subject, approved: entry.commit, landed: tip(), isHeld: true });
    }
    const since = tip();
    sh('cp -a .git ../saved');
    for (const [script, held] of CASES) {
      sh(script);
      for (const request of [{ since, tasks }, { tasks }]) {
        const answer = await queue.audit(request);
        const standings = 'standings' in answer ? answer.standings : [];
        const gone = standings.filter(({ isHeld }) => !isHeld).map(({ subject }) => subject);
        const left = ['one', 'two'].filter((subject) => !gone.includes(subject)).join(' ');
        expect({ script, left, answer }).toMatchObject({ left: held, answer: { tip: tip() } });
        for (const each of standings)
          if (each.isHeld) repo.git('merge-base', '--is-ancestor', each.commit, 'main');
      }
      sh(
        'cp -a ../saved/objects .git; git checkout -qfB main ' +
          since +
          '; git branch -qD theirs 2>/dev/null || :',
      );
    }
  });

  it('notes what a later task has undone, and calls that no revert', async () => {
    queue.landing.strategy = strategy;
    const entry = await queue.entry('scaffold', 'touch scaffold');
    await queue.land(entry);
    const task = { subject: 'scaffold', approved: entry.commit, landed: tip(), isHeld: true };
    await queue.land(await queue.entry('tidy', 'rm scaffold'));
    expect(await queue.audit({ tasks: [task] })).toMatchObject({
      standings: [{ isHeld: true, note: 'Its change to scaffold was undone by task tidy.' }],
    });
  });
});
