import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Deployment } from './harness/deployment.js';
import { FakeGithub, GITHUB_TOKEN } from './harness/fake-github.js';
import { modesOf } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

describe.each(modesOf('distributed'))('%s', (mode) => {
  const github = new FakeGithub();
  const { shop } = github;
  const env = { HOOKLINE_GITHUB_TOKEN: GITHUB_TOKEN, HOOKLINE_LEASE_SECONDS: '3' };
  const hookline = new Deployment(mode, { files: TEAM_FILES, env, usesGit: true, sharesServers: true });
  const { repo } = hookline;
  const { does, promptsOf, signal } = scriptedTeam(hookline);
  let remote: (...args: string[]) => string;

  const pullsOf = (chain: string) =>
    shop.issues.filter(({ pull }) => pull?.head === `hookline/chain/${chain}`);
  const filesOn = (branch: string) => remote('ls-tree', '--name-only', branch).split('\n');
  const showing = (chain: string, text: RegExp, index = 0) =>
    until(`the pull request of ${chain} to show ${text.source}`, () => {
      const issue = pullsOf(chain)[index];
      return issue?.pull && text.test(issue.body ?? '') && { issue, pull: issue.pull };
    });
  const waits = (id: string, text: RegExp) =>
    until(`${id} to wait for ${text.source}`, async () => {
      const { waitingFor } = await hookline.api.tasks.get(id);
      if (!text.test(waitingFor?.text ?? '')) throw new Error(`${waitingFor?.text}\n${hookline.logs}`);
      return waitingFor;
    });
  const add = async (chainId: string, ...ids: string[]) => {
    for (const id of ids) await hookline.api.tasks.add({ id, chainId });
  };
  const killAt = (operation: string) =>
    new Promise<() => Promise<unknown>>((resolve) => {
      github.onServed = (served) => {
        if (served !== operation) return;
        github.onServed = undefined;
        resolve(hookline.stopAll('SIGKILL'));
      };
    });

  beforeAll(async () => {
    await github.start();
    await hookline.start(() => {
      const settings = { github: { baseUrl: github.url, repository: 'acme/shop', poll: '1s' } };
      repo.write('.hookline/config.yaml', teamConfig({ via: 'pull-request', per: 'chain' }, settings));
      repo.commit('Start');
      shop.git = remote = repo.addRemote();
      repo.git('push', '--quiet', 'origin', 'main');
      return Promise.resolve();
    });
    shop.checksOf = (commit) => {
      const files = filesOn(commit);
      const isBroken = files.includes('pay.txt') && !files.includes('follow-up-2.txt');
      return [{ name: 'test', conclusion: isBroken ? 'failure' : 'success', log: 'no receipt is sent' }];
    };
  });
  afterEach(() => {
    expect(github.violations.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await hookline.destroy();
    github.stop();
  });

  it('gives a plan as one pull request, through a kill -9, a remark, a question and a failed check @slow', async () => {
    does('planner', '', 'hookline task add night/cart; hookline task add night/pay');
    does(
      'impl',
      'night/cart',
      `touch cart.txt; hookline task submit night/cart --reason 'Fixes #7, for @sam'`,
    );
    does(
      'impl',
      'night/pay',
      `await paying; if first; then hookline ask 'Which cards?'; else touch pay.txt; submit; fi`,
    );
    const killed = killAt('pulls/create');
    await repo.run(['plan', 'Let guests pay.', '--chain', 'night', '--yes']);
    await (
      await killed
    )();
    const { issue, pull } = await showing('night', /Let guests pay.*In this pull.*`cart`.*To come.*`pay`/s);
    expect([pull.draft, issue.body]).toEqual([
      true,
      expect.stringContaining('Fixes\u200B #7, for @\u200Bsam'),
    ]);

    pull.reviews = [{ user: 'zoe', state: 'COMMENTED', body: '', onLine: 'Round it down' }];
    await showing('night', /In this pull.*`follow-up-1`.*To come/s);
    expect(promptsOf('impl', 'night/follow-up-1')).toContain('Round it down');
    signal('paying');
    await until('the question', () => issue.comments.length > 0);
    issue.comments.push({ user: 'zoe', body: 'All of them' });

    const ready = await waits('night/follow-up-2', /is ready for you to merge/);
    expect(ready).toMatchObject({ needsPerson: true, url: `${github.url}/acme/shop/${issue.number}` });
    expect(promptsOf('impl', 'night/follow-up-2')).toContain('no receipt is sent');
    expect((await hookline.api.status()).needsYou).toMatchObject([{ kind: 'landing' }]);
    expect([pull.draft, pullsOf('night').length, issue.comments.length]).toEqual([false, 1, 2]);
    expect(github.calls('pulls/merge')).toEqual([]);

    const merge = shop.merge(issue, 'squash');
    await hookline.taskReaches('night/follow-up-2', 'done');
    const { landed } = await hookline.api.report();
    expect(landed.map(({ commitHash }) => commitHash)).toEqual([merge, merge, merge, merge]);
    expect(promptsOf('impl', 'night/pay')).toContain('All of them');
  });

  it("keeps a person's commit, drops a cancelled task, and lands only what an early merge held @slow", async () => {
    for (const id of ['two', 'three', 'four'])
      does('impl', `early/${id}`, `await ${id}; touch ${id}.txt; submit`);
    await add('early', 'one', 'two', 'three', 'four');
    signal('two');
    const { issue } = await showing('early', /In this pull.*`two`.*To come/s);
    await hookline.api.tasks.cancel('early/two');
    await showing('early', /Left out.*`two`/s);
    const branch = 'hookline/chain/early';
    expect(filesOn(branch)).not.toContain('two.txt');

    const identity = ['-c', 'user.name=Zoe', '-c', 'user.email=zoe@example.com'];
    const hers = remote(...identity, 'commit-tree', '-p', branch, '-m', 'Hers', `${branch}^{tree}`);
    remote('update-ref', `refs/heads/${branch}`, hers);
    signal('three');
    await showing('early', /In this pull.*`three`.*To come/s);
    expect(remote('log', '--format=%s', branch)).toContain('Hers');
    expect(filesOn(branch)).not.toContain('two.txt');

    shop.merge(issue);
    await hookline.taskReaches('early/three', 'done');
    signal('four');
    await waits('early/four', /is ready for you to merge/);
    expect((await showing('early', /Landed earlier.*`one`/s, 1)).pull.draft).toBe(false);
  });

  it('sends the last task back if the chain ends failing, and closes the pull request of a cancelled chain @slow', async () => {
    does('impl', 'red/tests', `first || await never; echo false > checks/red.sh; submit`);
    await hookline.api.tasks.add({ id: 'tests', chainId: 'red', testsFirst: true });
    await until('the rework', () => promptsOf('impl', 'red/tests').includes('checks/red.sh fails'));
    const { issue, pull } = await showing('red', /`tests`/);
    expect(pull.draft).toBe(true);
    await hookline.api.tasks.cancel('red/tests');
    await until('it to be closed', () => issue.state === 'closed');
  });
});
