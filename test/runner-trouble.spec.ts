import { beforeAll, expect, it } from '@jest/globals';
import { inEachMode } from './harness/in-each-mode.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

/** With no retries, a failure that was blamed on a task would block it. */
const config = (impl: object = {}) =>
  teamConfig(
    {},
    {
      autostart: 4,
      roles: {
        impl: { runner: 'claude', model: 'opus', worktree: true, retry: 0, ...impl },
        review: { runner: 'claude', model: 'sonnet', retry: 0 },
      },
      limits: { dailyCost: 5 },
    },
  );
const files = { ...TEAM_FILES, '.hookline/config.yaml': config() };

inEachMode({ files, usesGit: true, quickly: 'embedded' }, (hookline) => {
  const { repo } = hookline;
  const { does, promptsOf, signal } = scriptedTeam(hookline);
  beforeAll(() => void repo.commit('Start'));
  const add = (id: string) => hookline.api.tasks.add({ id, title: id });
  const flagsOf = (id: string) => repo.lines(`../flags-impl-${id}`);

  it('shares what is left of the budget among four runs @slow', async () => {
    const ids = ['a', 'b', 'c', 'd'];
    for (const id of ids) does('impl', id, `await all; touch ${id}.txt; submit`);
    await Promise.all(ids.map(add));
    await until('four runs', () => ids.every((id) => flagsOf(id).length > 0));
    const given = ids.map((id) => Number(/--max-budget-usd=(\S+)/.exec(flagsOf(id).join())?.[1]));
    expect(given.reduce((sum, each) => sum + each)).toBeLessThanOrEqual(5);
    signal('all');
    for (const id of ids) await hookline.taskReaches(id, 'done');
  });

  it('starts a new conversation when the old one is too long, and stops a CLI that stays after its result @slow', async () => {
    does(
      'impl',
      'long',
      `first && fail invalid_request 'Prompt is too long'; touch long.txt; submit; end false Done; sleep 600`,
    );
    does('review', 'long', 'await ended; hookline task approve long');
    await add('long');
    await until('its session to end', async () => {
      const { items } = await hookline.api.events.list({ type: 'session:completed', subject: 'long' });
      return items.length > 0;
    });
    signal('ended');
    await hookline.taskReaches('long', 'done');
    expect(flagsOf('long')).toEqual(Array(2).fill(expect.not.stringContaining('--resume')));
  });

  it('parks one model at its limit, and lets another go on @slow', async () => {
    const limit = { status: 'rejected', rateLimitType: 'seven_day_opus', resetsAt: 4e9 };
    const event = JSON.stringify({ type: 'rate_limit_event', rate_limit_info: limit });
    does(
      'impl',
      'limited',
      `first && { say '${event}'; fail rate_limit 'Limit reached'; }; touch limited.txt; submit`,
    );
    does('impl', 'reviewed', 'await parked; touch reviewed.txt; submit');
    await add('reviewed');
    await until('its author', () => promptsOf('impl', 'reviewed') !== '');
    await add('limited');
    const { sessionId = '' } = await until('the limit', async () => {
      const { waitingFor } = await hookline.api.tasks.get('limited');
      return waitingFor?.text.includes('parked at a usage limit') && waitingFor;
    });
    signal('parked');
    await hookline.taskReaches('reviewed', 'done');
    await repo.run(['sessions', 'release', sessionId]);
    await hookline.taskReaches('limited', 'done');
  });

  it('has the fallback work while the runner is signed out, with one item @slow', async () => {
    await hookline.define('config.yaml', config({ fallback: 'script' }));
    repo.write('../trouble', "fail authentication_failed 'OAuth token has expired'");
    await Promise.all(['e', 'f'].map(add));
    for (const id of ['e', 'f']) await hookline.taskReaches(id, 'in-review');
    expect((await hookline.api.attention.list()).items).toMatchObject([
      { kind: 'runner', text: expect.stringContaining('Sign in again') },
    ]);
    repo.write('../trouble', '');
    for (const id of ['e', 'f']) await hookline.taskReaches(id, 'done');
    expect((await hookline.api.attention.list()).items).toEqual([]);
  });
});
