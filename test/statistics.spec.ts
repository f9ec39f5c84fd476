import { beforeAll, expect, it } from '@jest/globals';
import type { Execution } from '#engine/api';
import { inEachMode } from './harness/in-each-mode.js';

const files = {
  '.hookline/hooks.yaml': `
    - { name: nap, trigger: nap:asked, actions: [{ type: command, command: 'sleep {{seconds}}' }] }
    - { name: fail, trigger: fail:asked, actions: [{ type: command, command: 'false' }] }
    - { name: stuck, trigger: stuck:asked, actions: [{ type: custom, handler: nobody }] }`,
};

inEachMode({ files, quickly: 'embedded', sharesServers: false }, (deployment) => {
  const naps: Execution[] = [];
  let failure: Execution;
  beforeAll(async () => {
    for (const seconds of ['0', '0.1', '0.3']) naps.push(await deployment.fire('nap:asked', { seconds }));
    await deployment.api.emit({ type: 'stuck:asked' });
    failure = await deployment.fire('fail:asked');
  });

  it('counts executions over time and by hook', async () => {
    const { counts, step, periods, hooks } = await deployment.api.executions.statistics();
    expect(counts).toEqual({ succeeded: 3, failed: 1, queued: 1 });
    expect(hooks).toContainEqual({ hookId: failure.hookId, counts: { failed: 1 } });
    expect([step, periods.length]).toEqual([30 * 60_000, 49]);
    const { start = '' } = periods.find((period) => period.counts.failed === 1) ?? {};
    expect(Math.floor((Date.parse(failure.triggeredAt) - Date.parse(start)) / step)).toBe(0);
  });

  it("gives one hook's latency to within 1 %", async () => {
    const { p50 = 0, p95 = 0 } = await deployment.api.executions.statistics({ hook: 'nap' });
    const [, median = 0, longest = 0] = naps.map(({ duration = 0 }) => duration).sort((a, b) => a - b);
    expect(Math.abs(p50 - median)).toBeLessThanOrEqual(median / 100 + 1);
    expect(Math.abs(p95 - longest)).toBeLessThanOrEqual(longest / 100 + 1);
  });

  it('takes a time from `since` up to, but without, `until`', async () => {
    const range = { since: naps[1]?.triggeredAt, until: naps[2]?.triggeredAt };
    expect((await deployment.api.executions.list(range)).items).toEqual([naps[1]]);
    expect((await deployment.api.executions.statistics(range)).counts).toEqual({ succeeded: 1 });
    await expect(
      deployment.api.executions.statistics({ since: range.until, until: range.since }),
    ).rejects.toThrow('must come before');
    await expect(deployment.api.executions.list({ since: 'today' })).rejects.toThrow('RFC 3339');
  });

  it('lists executions in any of several statuses', async () => {
    const { items } = await deployment.api.executions.list({ status: 'failed,queued' });
    expect(items.map(({ hookName }) => hookName)).toEqual(['stuck', 'fail']);
  });

  it('gives the same figures after an upgrade from storage format 1', async () => {
    const range = { since: naps[0]?.triggeredAt, until: new Date().toISOString() };
    const before = await deployment.api.executions.statistics(range);
    await deployment.withStoreAlone(`
      alter table hookline.executions drop triggered_at, drop duration;
      delete from hookline.migrations where name like 'ExecutionTimes%'`);
    expect(await deployment.api.executions.statistics(range)).toEqual(before);
  });
});
