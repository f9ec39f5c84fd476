import { beforeAll, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

inEachMode({ files: TEAM_FILES, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf, signal } = scriptedTeam(hookline);
  beforeAll(() => void repo.commit('Start'));
  const hasJoined = (task: string) =>
    until(`${task} to join`, async () => (await hookline.api.tasks.get(task)).isJoined);
  const onMain = () => repo.git('ls-tree', '-r', '--name-only', 'main');
  const landedSince = (commit: string) =>
    repo.git('log', '--first-parent', '--format=%s', `${commit}..main`).split('\n');
  const addChain = async (
    id: string,
    ...tasks: { id: string; testsFirst?: true; dependsOn?: string[] }[]
  ) => {
    await hookline.api.pause();
    await hookline.api.chains.add({ id, title: `All of ${id}` });
    for (const task of tasks) await hookline.api.tasks.add({ ...task, chainId: id });
    await hookline.api.resume();
  };

  it('holds tests that fail on the branch, and lands them with the first task that passes them @slow', async () => {
    const start = repo.git('rev-parse', 'main');
    does('impl', 'cart/tests', `echo 'test -e total.txt' > checks/cart.sh; submit`);
    does('impl', 'cart/model', 'test -e checks/cart.sh && await model && touch model.txt && submit');
    does('impl', 'cart/total', 'test -e model.txt && touch total.txt && submit');
    does('impl', 'cart/docs', 'await docs; touch docs.txt; submit');
    await addChain(
      'cart',
      { id: 'tests', testsFirst: true },
      { id: 'model' },
      { id: 'total' },
      { id: 'docs' },
    );
    await hasJoined('cart/tests');
    expect((await repo.run(['task', 'show', 'cart/tests'])).stdout).toContain(
      'is on hookline/chain/cart, which fails verify so far, and waits for cart/model',
    );
    expect([repo.git('rev-parse', 'main'), (await hookline.api.report()).landed]).toEqual([start, []]);

    signal('model');
    await hookline.taskReaches('cart/total', 'done');
    expect(landedSince(start)).toEqual(['All of cart']);
    signal('docs');
    await hookline.taskReaches('cart/docs', 'done');
    expect(landedSince(start)).toEqual(['docs', 'All of cart']);
    expect((await hookline.api.report()).landed).toMatchObject(
      ['tests', 'model', 'total', 'docs'].map((id) => ({ subject: `cart/${id}`, notes: [] })),
    );
    expect((await hookline.api.tasks.diff('cart/model')).diff.match(/^diff .*/gm)).toEqual([
      'diff --git a/model.txt b/model.txt',
    ]);
  });

  it('sends the last task back, with the output and the whole branch, if the chain ends and its tests fail @slow', async () => {
    does('impl', 'tax/tests', `echo 'test -e rate.txt' > checks/tax.sh; submit`);
    does(
      'impl',
      'tax/last',
      'if first; then await tax; touch wrong.txt; else test -e checks/tax.sh && touch rate.txt; fi; submit',
    );
    await addChain('tax', { id: 'tests', testsFirst: true }, { id: 'last', dependsOn: [] });
    await hasJoined('tax/tests');
    signal('tax');
    await hookline.taskReaches('tax/tests', 'done');
    expect(promptsOf('impl', 'tax/last')).toMatch(/lands together with tax\/tests[^]*checks\/tax.sh fails/);
    expect(onMain()).toMatch(/checks\/tax.sh[^]*rate.txt[^]*wrong.txt/);
  });

  it("lands none of a cancelled task's work, although later tasks started from it @slow", async () => {
    does('impl', 'gift/tests', `echo false > checks/gift.sh; submit`);
    does('impl', 'gift/card', 'await gift; touch card.txt; submit');
    await addChain('gift', { id: 'tests', testsFirst: true }, { id: 'wrap' }, { id: 'card' });
    await until('the last agent', () => promptsOf('impl', 'gift/card') !== '');
    await hookline.api.tasks.cancel('gift/tests');
    await hookline.taskReaches('gift/wrap', 'done');
    signal('gift');
    await hookline.taskReaches('gift/card', 'done');
    expect(onMain().match(/gift.sh|card.txt|wrap.txt/g)).toEqual(['card.txt', 'wrap.txt']);
  });

  it.each(['merge', 'squash'])(
    'with per: chain and %s, verifies each task onto a branch that follows the target, and lands once @slow',
    async (strategy) => {
      await hookline.define('config.yaml', teamConfig({ per: 'chain', strategy }));
      const [chain, file] = [strategy, `${strategy}.txt`];
      does('impl', `${chain}/one`, `echo one > ${file}; await ${chain}-1; submit`);
      does(
        'impl',
        `${chain}/two`,
        `test -e ${chain}-news.txt || exit; if first; then echo false > checks/two.sh; else rm checks/two.sh; fi; echo two > ${file}; submit`,
      );
      does(
        'impl',
        `${chain}/three`,
        `if first; then await ${chain}-3; touch ${chain}-3.txt; else echo both > ${file}; fi; submit`,
      );
      await addChain(chain, { id: 'one' }, { id: 'two' }, { id: 'three' });
      await until('the first agent', () => promptsOf('impl', `${chain}/one`) !== '');
      repo.write(`${chain}-news.txt`, '');
      const start = repo.commit('News');
      signal(`${chain}-1`);
      await hasJoined(`${chain}/two`);
      expect(promptsOf('impl', `${chain}/two`)).toContain('checks/two.sh fails');
      await until('the first checkout to be freed', () => !repo.has(`../worktrees/tasks/${chain}/one`));

      repo.write(file, 'mine');
      repo.commit('Mine');
      signal(`${chain}-3`);
      await hookline.taskReaches(`${chain}/three`, 'done');
      expect(promptsOf('impl', `${chain}/three`)).toContain(`merge conflict with main in ${file}`);
      expect([landedSince(start), repo.read(file).trim()]).toEqual([[`All of ${chain}`, 'Mine'], 'both']);
      expect((await hookline.api.report()).landed.slice(-3)).toMatchObject(
        ['one', 'two', 'three'].map((id) => ({ subject: `${chain}/${id}` })),
      );

      repo.git('revert', '--no-edit', ...(strategy === 'merge' ? ['-m', '1'] : []), 'main');
      await hookline.taskReaches(`${chain}/three`, 'reverted');
      expect((await hookline.api.chains.get(chain)).tasks.map(({ status }) => status)).toEqual([
        'reverted',
        'reverted',
        'reverted',
      ]);
    },
  );
});
