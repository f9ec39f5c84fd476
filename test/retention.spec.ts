import { Readable } from 'node:stream';
import { expect, it } from '@jest/globals';
import { execa } from 'execa';
import { backUp, Database, draft, EventStore, restore } from '#engine/store';
import type { Hookline } from '#sdk';
import { READ_MODELS } from '../apps/event-store/src/read-models.js';
import { inEachMode } from './harness/in-each-mode.js';
import { prune, rebuild } from './harness/maintenance.js';
import { until } from './harness/until.js';

const say = '[{ type: command, command: "true" }]';
const CONFIG = 'defaultRunner: claude\nrunners: { claude: { command: [sh, paid.sh] } }\n';
const files = {
  // No model can run here, so this stands in for Claude Code at its stdout.
  'paid.sh': `cat > /dev/null; echo '{"type":"result","subtype":"success","result":"Done.","total_cost_usd":0.6}'`,
  '.hookline/config.yaml': CONFIG,
  '.hookline/hooks.yaml': `
- { name: plain, trigger: [plain:sent, heard:sent], actions: ${say} }
- { name: follows, trigger: loop:sent, actions: [{ type: emit_event, eventType: plain:sent }] }
- { name: on-task, trigger: task:started, actions: ${say} }
- { name: limited, trigger: limited:sent, rateLimit: { limit: 1, per: 1h }, actions: ${say} }
- { name: fails, trigger: fail:sent, actions: [{ type: command, command: "exit {{code}}" }] }
- { name: beside, trigger: slow:sent, actions: ${say} }
- { name: slow, trigger: slow:sent, actions: [{ type: custom, handler: unserved }] }`,
};

/** What must be the same before and after a prune. */
async function totals(api: Hookline): Promise<object> {
  const { counts, p50, p95 } = await api.executions.statistics();
  const { items } = await api.call('GET /v1/hooks', {});
  return {
    counts,
    p50,
    p95,
    hooks: items.map(({ name, executionCount, lastExecutedAt }) => [name, executionCount, lastExecutedAt]),
  };
}

inEachMode({ files, quickly: 'embedded' }, (hookline) => {
  const hooksLeft = async () => (await hookline.executions()).map(({ hookName }) => hookName).sort();

  it('removes only what is old enough, keeps the totals, and runs nothing again', async () => {
    const { api, repo } = hookline;
    const first = await api.emit({ type: 'plain:sent', id: 'order-1' });
    await api.emit({ type: 'loop:sent' }, { idempotencyKey: 'once' });
    await hookline.settled(first);
    await hookline.idle();
    const before = await totals(api);

    expect(await prune(api, {})).toMatchObject({ executions: 0 });
    expect((await repo.run(['prune', '--older-than', '0s', '--dry-run'])).stdout).toBe(
      'Would remove 3 executions and 0 transcripts, 12 events in all.',
    );
    expect(await hooksLeft()).toEqual(['follows', 'plain', 'plain']);
    expect(await prune(api)).toMatchObject({ executions: 3, events: 12, kept: {} });
    expect(await totals(api)).toEqual(before);
    await rebuild(api);
    expect(await totals(api)).toEqual(before);

    expect(await api.emit({ type: 'plain:sent', id: 'order-1' })).toEqual({ ...first, duplicate: true });
    expect(await api.emit({ type: 'loop:sent' }, { idempotencyKey: 'once' })).toMatchObject({
      duplicate: true,
    });
    expect(await hooksLeft()).toEqual([]);
    expect((await api.history.why(String(first.position))).note).toContain('pruned');
    expect((await api.history.trace('order-1')).items).toMatchObject([
      { name: 'plain:sent', note: expect.stringContaining('pruned') },
    ]);
    await expect(api.history.startPrune({ olderThan: '90' })).rejects.toThrow('must be an age with a unit');
  });

  // The embedded store cannot be asked from outside its server.
  if (hookline.mode === 'distributed') {
    it('frees the room at once, without waiting for autovacuum', async () => {
      await hookline.fire('fail:sent', { code: 0 });
      await prune(hookline.api);
      const vacuumed = `select relname from pg_stat_user_tables
        where schemaname = '${hookline.repo.env.HOOKLINE_NAMESPACE}' and vacuum_count > 0 order by 1`;
      const { stdout } = await execa('psql', ['-XAtc', vacuumed, process.env.SHARED_DATABASE_URL ?? '']);
      expect(stdout).toBe('events\nexecutions');
    });
  }

  it("keeps a task's executions and transcripts until it is finished, and its events and cost for ever", async () => {
    const { api } = hookline;
    await api.call('POST /v1/tasks', { body: { id: 'a', title: 'A' } });
    await api.tasks.start('a');
    const { sessionId } = await api.sessions.create({ role: 'helper', taskId: 'a', prompt: 'hi' });
    await until('the session to end', async () => (await api.sessions.get(sessionId)).completedAt);
    await hookline.idle();
    expect(await prune(api)).toMatchObject({ executions: 0, transcripts: 0, kept: { unfinished: 2 } });

    await api.tasks.cancel('a');
    expect(await prune(api)).toMatchObject({ executions: 1, transcripts: 1 });
    const [started] = (await api.events.list({ type: 'task:started' })).items;
    expect((await api.history.why(started?.id ?? '')).hooks).toMatchObject([
      { hookName: 'on-task', verdict: 'pruned' },
    ]);
    expect(await api.history.trace('a')).toMatchObject({ pruned: 1 });
    expect((await api.sessions.transcript(sessionId)).items).toMatchObject([
      { text: 'This transcript was pruned.' },
    ]);
    const cost = { cost: 0.6, costIsPartial: false };
    expect(await api.tasks.get('a')).toMatchObject(cost);
    expect(await api.report()).toMatchObject({ ...cost, costs: { byTask: [{ name: 'a', ...cost }] } });
  });

  it('keeps what a listener, a rate limit, the attention list or a root with work still needs', async () => {
    const { api } = hookline;
    await api.call('POST /v1/listeners/:name/pull', {
      name: 'away',
      body: { holder: 'h', types: ['heard:*'], from: 'now', wait: false },
    });
    for (const type of ['heard:sent', 'plain:sent', 'limited:sent']) await hookline.fire(type);
    for (const code of [1, 1]) await hookline.fire('fail:sent', { code });
    await api.emit({ type: 'slow:sent' });
    await until('one of two hooks to end', async () => (await hookline.executions('beside'))[0]?.completedAt);

    const { executions, kept } = await prune(api);
    expect({ executions, kept }).toEqual({
      executions: 2,
      kept: { listener: 1, 'rate-limit': 1, attention: 1, unfinished: 2 },
    });
    expect(await hooksLeft()).toEqual(['beside', 'fails', 'limited', 'plain', 'slow']);
    await api.listeners.delete('away');
  });

  it('prunes by itself once retention is set, and keeps the latest time of a schedule', async () => {
    const { api } = hookline;
    const due = async () =>
      (await api.events.list({ type: 'schedule:due' })).items.map(({ streamversion }) => streamversion);
    await hookline.define(
      'hooks.yaml',
      `${files['.hookline/hooks.yaml']}\n- { name: tick, schedule: '* * * * * *', actions: ${say} }`,
    );
    await until('two times', async () => (await due()).length > 1);
    await hookline.define('hooks.yaml', files['.hookline/hooks.yaml']);
    const latest = (await due()).at(-1) ?? Infinity;

    await hookline.define('config.yaml', `${CONFIG}retention: { executions: 1s }`);
    await until('the earlier times to go', async () => (await due()).length === 1);
    await hookline.define('config.yaml', CONFIG);
    await prune(api);
    // One more time may have been recorded just as the hook was removed.
    expect((await due())[0]).toBeGreaterThanOrEqual(latest);
    expect(await hooksLeft()).not.toContain('plain');
  });

  it('makes a backup that restores with the same gaps, ids and counts', async () => {
    const textOf = async (pieces: AsyncIterable<Uint8Array | string>) => {
      const all: Buffer[] = [];
      for await (const piece of pieces) all.push(Buffer.from(piece));
      return Buffer.concat(all).toString().trim().split('\n');
    };
    const lines = await textOf(await hookline.api.history.backup());
    const database = await Database.open(
      { url: process.env.SHARED_DATABASE_URL ?? '' },
      `restored_${hookline.mode}`,
      () => undefined,
      READ_MODELS,
    );
    const store = new EventStore(database);
    try {
      await restore(store, Readable.from(lines), () => undefined);
      const stored = (all: string[]) =>
        all
          .slice(1, -1)
          .filter((line) => !line.includes('"place":"consumers"'))
          .map((line): unknown => JSON.parse(line));
      const copy = await textOf(backUp(store));
      expect(stored(copy).length).toBe(stored(lines).length);
      expect(await store.pruned.count()).toBeGreaterThan(12);
      expect(
        await database.rows(`select state from ${database.schema}.hooks where name = 'plain'`),
      ).toMatchObject([{ state: expect.stringContaining('"executionCount":4') }]);

      const event = (id?: string) =>
        draft({ type: 'a:b', data: {} }, { id, source: 'test', time: new Date().toISOString() });
      expect(await store.append({ events: [event('order-1')] })).toMatchObject([{ duplicate: true }]);
      // As a retry would, that the dispatcher decided just before the prune.
      const late = { events: [event()], stream: { name: 'execution/pruned', version: 3, open: true } };
      expect(await store.append(late)).toBeUndefined();

      const step = async (roots: string[], checked: number) =>
        (
          await database.rows<{ prune: boolean }>(`select ${database.schema}.prune('{}', '[]', $1, $2, 0)`, [
            roots,
            checked,
          ])
        )[0]?.prune;
      await database.rows(`insert into ${database.schema}.consumers values ('rebuilder', '', 0, now())`);
      const head = await store.head();
      await store.append({ events: [event('busy')] });
      expect([await step(['busy'], head), await step(['busy'], head + 1)]).toEqual([false, true]);
      const backup = backUp(store);
      await backup.next();
      expect(await step([], head)).toBe(false);
      await backup.return();
      expect(await step([], head)).toBe(true);
    } finally {
      await database.close();
    }
  });
});
