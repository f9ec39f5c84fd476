import { rmSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

const NIGHT_MS = 240_000;
const NPM = 'npm --offline --no-audit --no-fund';

/** Fails as npm does while its registry is away. */
const SETUP = '[ ! -e $HOME/registry-away ] || { echo npm error code ECONNREFUSED; exit 1; }';
/** Fails once, when the changelog first has the task `d`. */
const VERIFY = `grep -q '^- d' CHANGELOG.md && mkdir $HOME/flaked 2> /dev/null && exit 1; ${NPM} ci`;

/** With no retries and one rejection, any failure that was blamed on a task would block it. */
const config = (verify = VERIFY) =>
  teamConfig(
    { verify: [verify] },
    {
      autostart: 4,
      defaultRunner: 'claude',
      worktree: { root: '../worktrees', setup: SETUP },
      roles: { impl: { worktree: true, retry: 0 }, review: { retry: 0 } },
      limits: { rejections: 1 },
    },
  );

const files = {
  ...TEAM_FILES,
  '.gitignore': '.hookline\nnode_modules\n',
  '.hookline/config.yaml': config(),
  'CHANGELOG.md': '# Changes\n\n- first\n',
  'package.json': '{\n  "name": "shop"\n}\n',
  'package-lock.json': '{ "name": "shop", "lockfileVersion": 3, "packages": { "": { "name": "shop" } } }\n',
  'vendor/a/package.json': '{ "name": "a", "version": "1.0.0" }',
  'vendor/b/package.json': '{ "name": "b", "version": "1.0.0" }',
};

inEachMode({ files, usesGit: true, env: { npm_config_offline: 'true' } }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf, signal } = scriptedTeam(hookline);
  const add = (id: string) => hookline.api.tasks.add({ id, title: `Do ${id}` });
  const events = async (type: string) => (await hookline.api.events.list({ type, limit: 200 })).items;
  const isParked = (cause: string) =>
    until(`a session to be parked for ${cause}`, async () =>
      (await events('session:parked')).some(({ data }) => data.cause === cause),
    );
  const release = async () => {
    const { items } = await hookline.api.sessions.list({ status: 'parked' });
    if (items[0]) await repo.run(['sessions', 'release', items[0].sessionId]);
  };
  const allDone = () =>
    until(
      'the morning',
      async () => {
        const { tasks } = await hookline.api.status();
        if (tasks.length > 0)
          throw new Error(tasks.map(({ id, waitingFor }) => `${id}: ${waitingFor.text}`).join('\n'));
        return true;
      },
      NIGHT_MS,
    );

  it(
    'lands a night through outages, a flaky test and conflicts, with no author run twice and no item but the sign-in @slow',
    async () => {
      repo.commit('Start');
      const ids = ['a', 'b', 'c', 'd'];
      for (const id of ids) {
        const install = repo.has(`vendor/${id}`) ? `${NPM} install ./vendor/${id};` : '';
        does('impl', id, `echo >> $HOME/${id}.runs; ${install} echo '- ${id}' >> CHANGELOG.md; submit`);
        does('review', id, `await approvals; hookline task approve ${id}`);
      }
      repo.write('../registry-away', '');
      repo.write('../trouble', "fail authentication_failed 'OAuth token has expired'");
      await Promise.all(ids.map(add));
      await isParked('checkout');
      rmSync(repo.path('../registry-away'));

      await hookline.needsYou('Sign in again');
      repo.write('../trouble', "fail server_error 'API Error: 529 Overloaded'");
      await release();
      await isParked('outage');
      repo.write('../trouble', '');
      await release();
      for (const id of ids) await hookline.taskReaches(id, 'in-review');

      // The registry goes away again, now that the queue needs it.
      repo.write('../registry-away', '');
      signal('approvals');
      await until('the queue to meet the outage', async () =>
        (await hookline.api.status()).tasks.some(({ waitingFor }) =>
          waitingFor.text.includes('ECONNREFUSED'),
        ),
      );
      rmSync(repo.path('../registry-away'));
      await allDone();

      const report = await hookline.api.report();
      expect([report.counts.landed, report.needsYou]).toEqual([4, []]);
      expect(report.landed.flatMap(({ notes }) => notes).join('\n')).toContain(`"${VERIFY}" is flaky`);
      expect(ids.map((id) => repo.lines(`../${id}.runs`).length)).toEqual([1, 1, 1, 1]);
      expect((await events('attention:raised')).filter(({ data }) => data.kind !== 'runner')).toEqual([]);
      expect(repo.lines('CHANGELOG.md').slice(3).sort()).toEqual(ids.map((id) => `- ${id}`));
      expect(repo.read('package-lock.json')).toMatch(/"node_modules\/a"[^]*"node_modules\/b"/);
    },
    2 * NIGHT_MS,
  );

  if (hookline.mode !== 'embedded') return;

  it(
    'sends each of three tasks that change one line back once at most, which is no rejection @slow',
    async () => {
      await hookline.define('config.yaml', config('true'));
      const ids = ['x', 'y', 'z'];
      for (const id of ids)
        does('impl', id, `echo >> $HOME/${id}.runs; await race; echo ${id} > winner.txt; submit`);
      await Promise.all(ids.map(add));
      await until('their authors', () => ids.every((id) => promptsOf('impl', id) !== ''));
      signal('race');
      await allDone();
      expect(ids.map((id) => repo.lines(`../${id}.runs`).length).sort()).toEqual([1, 2, 2]);
      expect((await events('task:rejected')).map(({ data }) => data.reason)).toEqual(
        Array(2).fill(expect.stringMatching(/in winner.txt, which [xyz].* changed too/)),
      );
    },
    NIGHT_MS,
  );

  it(
    'has one item while the target is renamed, and goes on when it is back @slow',
    async () => {
      repo.git('branch', '--move', 'main', 'trunk');
      await Promise.all(['m', 'n'].map(add));
      await hookline.needsYou('there is no branch "main"');
      expect((await hookline.api.attention.list()).items).toHaveLength(1);
      repo.git('branch', '--move', 'trunk', 'main');
      await allDone();
    },
    NIGHT_MS,
  );

  it('tells of a wrong verify command while the first agent still works @slow', async () => {
    await hookline.define('config.yaml', config('npn test'));
    does('impl', 'early', 'await corrected; touch early.txt; submit');
    await add('early');
    await hookline.needsYou(/No task will be able to land on main.*npn test/);
    await hookline.define('config.yaml', config('true'));
    await until('the item to go', async () => (await hookline.api.attention.list()).items.length === 0);
    signal('corrected');
    await allDone();
  });

  it("lands the others past a task that meets the user's file, and one that the remote refuses @slow", async () => {
    const remote = repo.addRemote();
    repo.git('push', '--quiet', 'origin', 'main');
    repo.script('../origin.git/hooks/pre-receive', 'read _ new _; ! git ls-tree $new | grep big.txt');
    await hookline.define('config.yaml', config('true').replace('"into"', '"push":true,"into"'));
    repo.write('mine.txt', 'uncommitted');
    const ids = ['big', 'mine', 'one', 'two'];
    for (const id of ids) does('review', id, 'true');
    await Promise.all(ids.map(add));
    for (const id of ids) await hookline.taskReaches(id, 'blocked');
    await hookline.api.pause();
    for (const id of ids)
      for (const verb of ['unblock', 'approve'] as const) await hookline.api.tasks.transition(id, verb);
    await hookline.api.resume();

    for (const id of ['one', 'two']) await hookline.taskReaches(id, 'done');
    expect((await hookline.taskReaches('big', 'blocked')).reason).toContain('The remote refuses its commit');
    expect(await hookline.needsYou('in the way: mine.txt')).toMatchObject({ subject: 'mine' });
    repo.git('clean', '--quiet', '--force', 'mine.txt');
    await hookline.taskReaches('mine', 'done');
    expect(remote('rev-parse', 'main')).toBe(repo.git('rev-parse', 'main'));
  });
});
