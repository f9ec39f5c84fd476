import { beforeAll, expect, it } from '@jest/globals';
import type { Report } from '#attention/api';
import type { TaskStatus } from '#contracts';
import { inEachMode } from './harness/in-each-mode.js';
import { until } from './harness/until.js';

/** The author runs the shell lines that the test wrote for its task. The reviewer approves whatever it is given. */
const AUTHOR = 'eval "$(cat $HOME/$(basename $HOOKLINE_TASK).plan)"';
const REVIEWER = '[ -e $HOME/$(basename $HOOKLINE_TASK).by-hand ] || hookline task approve $HOOKLINE_TASK';
const SUBMIT = 'hookline task submit $HOOKLINE_TASK';

const config = (landing: object | null = {}, impl = {}) =>
  JSON.stringify({
    landing: landing ? { into: 'main', verify: ['true'], ...landing } : undefined,
    autostart: 1,
    worktree: { root: '../worktrees' },
    roles: { impl: { runner: 'author', worktree: true, ...impl }, review: { runner: 'reviewer' } },
    runners: { author: { command: ['sh', '-c', AUTHOR] }, reviewer: { command: ['sh', '-c', REVIEWER] } },
  });

const files = {
  '.gitignore': '.hookline/*.yaml\n',
  '.hookline/config.yaml': config(),
  '.hookline/hooks.yaml': `
- { trigger: task:start, actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:submit, actions: [{ type: spawn_agent, role: review }] }`,
};

const LISTS = ['landed', 'reverted', 'unchanged', 'cancelled', 'done', 'backlog'] as const;

inEachMode({ files, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const task = (id: string) => hookline.api.tasks.get(id);
  const reaches = (id: string, status: TaskStatus) => hookline.taskReaches(id, status);
  const add = async (subject: string, plan?: string, fields = {}) => {
    const [id = '', chainId] = subject.split('/').reverse();
    repo.write(`../${id}.plan`, plan ?? `echo ${id} > ${id}.txt; ${SUBMIT}`);
    await hookline.api.tasks.add({ id, chainId, ...fields });
  };
  const land = async (subject: string, plan?: string) => {
    await add(subject, plan);
    return (await reaches(subject, 'done')).commitHash ?? '';
  };
  const inReview = async (subject: string, onceAdded?: () => Promise<unknown>) => {
    repo.write(`../${subject.split('/').at(-1)}.by-hand`, '');
    await add(subject);
    await onceAdded?.();
    await until('the reviewer to end', async () => (await task(subject)).sessions[1]?.status === 'completed');
  };
  const itemOf = (subject: string) =>
    until(`${subject} to need a person`, async () =>
      (await hookline.api.attention.list()).items.find(
        (item) => item.subject === subject && item.kind !== 'message',
      ),
    );
  const listsOf = (report: Report, subject: string) =>
    [...LISTS, 'needsYou', 'inProgress', 'notStarted'].filter((list) =>
      report[list as 'landed'].some((each) => each.subject === subject),
    );
  const lists = async (subject: string) => listsOf(await hookline.api.report(), subject);
  const onMain = (path: string) => repo.git('ls-tree', '--name-only', 'main', path) !== '';

  beforeAll(() => {
    repo.commit('Start');
  });

  it("holds a change to the definitions for a person's approval, and lands other tasks meanwhile @slow", async () => {
    await add('rules', `mkdir -p .hookline/hooks; echo '[]' > .hookline/hooks/mine.yaml; ${SUBMIT}`);
    const item = await itemOf('rules');
    expect(item).toMatchObject({
      kind: 'approval',
      text: expect.stringContaining('.hookline/hooks/mine.yaml'),
    });
    await land('beside');
    expect([onMain('.hookline/hooks/mine.yaml'), await lists('rules')]).toEqual([false, ['needsYou']]);

    expect(await repo.run(item.command.split(' ').slice(1))).toMatchObject({ exitCode: 0 });
    await reaches('rules', 'done');
    expect((await hookline.api.report()).landed.at(-1)).toMatchObject({
      subject: 'rules',
      commitHash: repo.git('rev-parse', 'main'),
      notes: [expect.stringContaining('.hookline/hooks/mine.yaml')],
    });
  });

  it('holds untested work for a person, unless verify is none @slow', async () => {
    await hookline.define('config.yaml', config({ verify: [] }));
    await add('untested');
    expect((await itemOf('untested')).text).toContain('verify: none');
    expect(onMain('untested.txt')).toBe(false);
    await hookline.define('config.yaml', config({ verify: 'None' }));
    await reaches('untested', 'done');
    await hookline.define('config.yaml', config());
  });

  it('keeps a task waiting when landing is switched off, until a person merges it @slow', async () => {
    await inReview('stranded');
    await hookline.define('config.yaml', config(null));
    const { status, commitHash = '' } = await hookline.api.tasks.approve('stranded');
    expect([status, await lists('stranded')]).toEqual(['landing', ['needsYou']]);
    repo.git('merge', '--quiet', commitHash);
    await reaches('stranded', 'done');

    await land('unqueued');
    expect([await lists('stranded'), await lists('unqueued')]).toEqual([['landed'], ['done']]);
    await hookline.define('config.yaml', config());
  });

  it("does not take an agent's word for work that it left in the user's checkout @slow", async () => {
    await hookline.define('config.yaml', config({}, { worktree: false, permissions: 'edit' }));
    await land('looks', SUBMIT);
    await add('in-place');
    expect((await itemOf('in-place')).text).toContain('in-place.txt');
    repo.commit('Keep it');
    await hookline.api.tasks.approve('in-place');
    expect([await lists('looks'), await lists('in-place')]).toEqual([['unchanged'], ['unchanged']]);
    await hookline.define('config.yaml', config());
  });

  it('blocks a task whose author gives up, and lets an agent cancel and edit only what it added @slow', async () => {
    await add('later', undefined, { status: 'backlog' });
    await add(
      'plan/quitter',
      `{ hookline task cancel later; hookline task edit later --title Mine
         hookline task add extra --backlog; hookline task edit extra --title Mine; hookline task cancel extra --reason 'not needed'
       } > $HOME/said 2>&1
       hookline task cancel $HOOKLINE_TASK --reason 'too hard'`,
    );
    await add('plan/follower');
    expect(await reaches('plan/quitter', 'blocked')).toMatchObject({
      reason: expect.stringContaining('too hard'),
    });
    expect(repo.read('../said').match(/only the tasks that it added/g)).toHaveLength(2);
    await land('empty', `${SUBMIT} --no-changes --reason 'could not install it'`);

    const report = await hookline.api.report();
    expect(['plan/quitter', 'plan/follower', 'later'].map((each) => listsOf(report, each))).toEqual([
      ['needsYou'],
      ['notStarted'],
      ['backlog'],
    ]);
    expect(report.cancelled).toMatchObject([{ subject: 'extra', title: 'Mine', reason: 'not needed' }]);
    expect(report.unchanged.at(-1)).toMatchObject({ subject: 'empty', reason: 'could not install it' });
    for (const flags of [[], ['--markdown']])
      expect((await repo.run(['report', ...flags])).stdout).toMatch(
        /1 cancelled.*Unchanged.*could not install it.*Cancelled.*not needed/s,
      );
  });

  it('holds what depends on reverted work, until that has landed again @slow', async () => {
    await hookline.api.pause();
    for (const id of ['base', 'middle']) await add(`shop/${id}`);
    await inReview('shop/top', () => hookline.api.resume());
    repo.git('revert', '--no-edit', '--mainline=1', (await task('shop/base')).commitHash ?? '');
    await reaches('shop/base', 'reverted');
    await hookline.api.tasks.approve('shop/top');
    await add('user', undefined, { dependsOn: ['shop/middle'] });
    for (const subject of ['shop/top', 'user'])
      expect(await itemOf(subject)).toMatchObject({
        text: expect.stringMatching(/shop\/base.*reverted/),
        command: 'hookline task retry shop/base',
      });
    expect([await lists('shop/base'), await lists('shop/middle')]).toEqual([['reverted'], ['landed']]);

    await hookline.api.tasks.retry('shop/base');
    await Promise.all([reaches('shop/top', 'done'), reaches('user', 'done')]);
    const { items } = await hookline.api.events.list({ type: 'task:landed', order: 'desc', limit: 3 });
    expect(items.at(-1)?.subject).toBe('shop/base');
  });

  it('follows the target through a reset, its undoing and an amend, and notices one made while it was down @slow', async () => {
    const commit = await land('moved');
    repo.git('reset', '--quiet', '--hard', 'HEAD^');
    expect(await lists('moved')).toEqual(['reverted']);
    repo.git('reset', '--quiet', '--hard', commit);
    expect(await lists('moved')).toEqual(['landed']);
    repo.git('commit', '--quiet', '--amend', '--message', 'In my own words');
    expect((await hookline.api.report()).landed.at(-1)).toMatchObject({
      subject: 'moved',
      commitHash: repo.git('rev-parse', 'main'),
    });

    const startAll = await hookline.stopAll();
    repo.git('rm', '--quiet', 'moved.txt');
    repo.commit('Tidy up');
    if (hookline.mode === 'embedded') {
      const { stdout } = await repo.run(['report', '--json']);
      expect(listsOf(JSON.parse(stdout) as Report, 'moved')).toEqual(['reverted']);
    }
    await startAll();
    await reaches('moved', 'reverted');
  });

  it('refuses a cycle through a cancelled task, and lists one that a cancellation closes @slow', async () => {
    await hookline.api.pause();
    for (const id of ['a', 'b']) await add(`loop/${id}`);
    await hookline.api.tasks.cancel('loop/a');
    await expect(hookline.api.tasks.edit('loop/a', { dependsOn: ['b'] })).rejects.toThrow('cycle');

    await add('ring/x');
    await add('ring/y', undefined, { dependsOn: [] });
    await add('ring/z');
    await hookline.api.tasks.edit('ring/x', { dependsOn: ['z'] });
    await hookline.api.tasks.cancel('ring/y');
    expect(await itemOf('ring/x')).toMatchObject({
      kind: 'dependency',
      text: expect.stringContaining('ring/x → ring/z → ring/x'),
    });
  });
});
