import fs, { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, jest } from '@jest/globals';
import pg from 'pg';
import type { Commit, JsonObject } from '#contracts';
import { Database, draft, EventStore, Listeners, Reader } from '#engine/store';
import { MIGRATIONS } from '../libs/engine/src/store/migrations/migrate.js';
import { startPostgres } from './harness/servers.js';
import type { Server } from './harness/servers.js';
import { until } from './harness/until.js';

const dataDir = mkdtempSync(join(tmpdir(), 'hookline-store-'));
const opened: Database[] = [];
let postgres: Server;

async function open(location: { url: string } | { dataDir: string }, namespace = 'hookline') {
  const database = await Database.open(location, namespace, (error) => {
    throw error;
  });
  opened.push(database);
  return new EventStore(database);
}
const event = (id?: string, data: JsonObject = {}, type = 'thing:happened') =>
  draft({ type, data }, { id, source: 'test', time: '2030-01-01T00:00:00.000Z' });

beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(async () => {
  for (const database of opened) await database.close();
  await postgres.destroy();
  rmSync(dataDir, { recursive: true });
});

describe.each(['PGlite', 'PostgreSQL'])('the event store on %s', (kind) => {
  let store: EventStore;
  beforeAll(async () => {
    store = await open(kind === 'PGlite' ? { dataDir } : { url: postgres.url });
  });

  it("lets no late request of a listener's copy that has left keep the next one waiting", async () => {
    const listeners = new Listeners(store);
    const pull = (holder: string) => listeners.next('late', { holder, types: ['x'], from: 'now' });
    await pull('first');
    await listeners.acknowledge('late', { holder: 'first', leaving: true });
    expect(await listeners.acknowledge('late', { holder: 'first' })).toBe(false);
    expect(await pull('first')).toBeUndefined();
    expect(await pull('second')).toEqual({ events: [], replayed: false });
  });

  if (kind === 'PGlite')
    it('syncs its log to the disk for each commit, and its tables and folders at a checkpoint', async () => {
      const synced: number[] = [];
      const { fsyncSync } = fs;
      const spy = jest.spyOn(fs, 'fsyncSync').mockImplementation((file) => {
        fsyncSync(file);
        synced.push(fs.fstatSync(file).ino);
      });
      const inodeOf = async (sql: string) => {
        const [row] = await store.database.rows<{ path: string }>(`select ${sql} as path`);
        return fs.statSync(join(dataDir, 'pglite', row?.path ?? '')).ino;
      };
      for (let commit = 0; commit < 3; commit++) {
        synced.length = 0;
        await store.append({ events: [event()] });
        expect([...synced]).toContain(await inodeOf(`'pg_wal/' || pg_walfile_name(pg_current_wal_lsn())`));
      }
      await store.database.rows('checkpoint');
      expect(synced).toContain(await inodeOf(`pg_relation_filepath('hookline.events')`));
      expect(synced).toContain(await inodeOf(`'pg_xact'`));
      spy.mockRestore();
    });

  it('gives concurrent appends gapless positions, in one commit', async () => {
    const head = await store.head();
    let commits = 0;
    store.on('committed', () => commits++);
    const results = await Promise.all(Array.from({ length: 50 }, () => store.append({ events: [event()] })));
    expect(results.map((receipts) => receipts?.[0]?.position)).toEqual(
      results.map((_, index) => head + index + 1),
    );
    expect(commits).toBe(1);
  });

  it('lets one of two rivals win, and fails no neighbour', async () => {
    const stream = { name: 'task/rivals', version: 0 };
    const results = await Promise.all([
      store.append({ events: [event('first')], stream }),
      store.append({ events: [event('second'), event('third')], stream }),
      store.append({ events: [event('neighbour')] }),
    ]);
    expect(results.map((receipts) => receipts?.length)).toEqual([1, undefined, 1]);
    expect(await store.readStreams(stream.name)).toMatchObject([{ id: 'first', streamversion: 1 }]);
  });

  it('stores a repeated id once, whether it repeats in a write, in a batch or later', async () => {
    const together = await Promise.all([
      store.append({ events: [event('same'), event('same')] }),
      store.append({ events: [event('same')] }),
    ]);
    const receipts = [...together, await store.append({ events: [event('same')] })].flat();
    expect(receipts.map((receipt) => receipt?.duplicate)).toEqual([false, true, true, true]);
    expect(new Set(receipts.map((receipt) => receipt?.position))).toEqual(new Set([await store.head()]));
  });

  it('keeps a NUL, half a surrogate pair and the text \\u0000 exactly', async () => {
    const data = { nul: 'a\0b', half: '\ud83d', text: '\\u0000', '\0': ['é😀'] };
    await Promise.all([
      store.append({ events: [event('odd', data)] }),
      store.append({ events: [event('plain')] }),
    ]);
    const found = await store.byIds(['odd', 'plain']);
    expect([found.get('odd')?.data, found.get('plain')?.data]).toEqual([data, {}]);
  });

  it('refuses the writes and the checkpoint of a leader that was replaced', async () => {
    await store.database.rows(`insert into hookline.consumers values ('relay', 'other', 2, now(), 0)`);
    const head = await store.head();
    await expect(
      store.appendAsLeader([{ events: [event()] }], { name: 'relay', epoch: 1, checkpoint: 9 }),
    ).rejects.toThrow('taken over');
    await store.appendAsLeader([], { name: 'relay', epoch: 2, checkpoint: 5 });
    expect([await store.head(), await store.checkpoint('relay')]).toEqual([head, 5]);
  });

  it("keeps one caller's rollback from erasing another's append", async () => {
    let appended: Promise<unknown> | undefined;
    const transaction = store.database.source.transaction(async (manager) => {
      appended = store.append({ events: [event('bystander')] });
      for (let step = 0; step < 5; step++) await manager.query('select pg_sleep(0.01)');
      throw new Error('roll back');
    });
    await expect(transaction).rejects.toThrow('roll back');
    await appended;
    expect((await store.byIds(['bystander'])).size).toBe(1);
  });

  it('is read in order, once, whatever the bus drops, repeats or reorders', async () => {
    const head = await store.head();
    const reader = new Reader(store, head, { published: true });
    const stop = new AbortController();
    const seen: string[] = [];
    const reading = (async () => {
      for await (const batch of reader.batches(stop.signal)) seen.push(...batch.map(({ id }) => id));
    })();

    await store.append({ events: [event('a')] });
    await until('the store to be read with no help from the bus', () => seen.length === 1);
    const commits: Commit[] = [];
    const note = (commit: Commit) => commits.push(commit);
    store.on('committed', note);
    await store.append({ events: [event('b'), event('private', {}, '@action:claimed')] });
    await store.append({ events: [event('c')] });
    await store.append({ events: [event('d')] });
    store.off('committed', note);
    // A writer announces its events just as the store gives them.
    const stored = (await store.read({ after: head + 1, published: true })).events;
    expect(commits.flatMap(({ events = [] }) => events)).toEqual(stored);
    for (const index of [2, 0, 0]) reader.deliver(commits[index] as Commit);
    await until('the gap to be filled', () => seen.length >= 4);
    stop.abort();
    await reading;
    expect(seen).toEqual(['a', 'b', 'c', 'd']);
  });
});

describe('on PostgreSQL', () => {
  it('several services may migrate at once', async () => {
    const stores = await Promise.all(
      Array.from({ length: 6 }, () => open({ url: postgres.url }, 'Started-Together')),
    );
    await Promise.all(stores.map((store) => store.append({ events: [event()] })));
    expect(await stores[0]?.head()).toBe(6);
    expect(await stores[0]?.database.rows('select from "Started-Together".migrations')).toHaveLength(
      MIGRATIONS.length,
    );
  });

  it('a store from a newer release is refused', async () => {
    const { database } = await open({ url: postgres.url }, 'newer');
    await database.rows(
      `insert into newer.migrations (timestamp, name) values (1000000009999, 'Future1000000009999')`,
    );
    await expect(open({ url: postgres.url }, 'newer')).rejects.toThrow('written by a newer Hookline');
  });

  it('no reader skips or stalls when one append is slow to commit and another rolls back', async () => {
    const store = await open({ url: postgres.url }, 'late');
    const slow = new pg.Client(postgres.url);
    await slow.connect();
    const read = async () => (await store.read({})).events.map(({ position, id }) => `${position} ${id}`);

    for (const [id, ending] of [
      ['late', 'commit'],
      ['abandoned', 'rollback'],
    ] as const) {
      const before = await read();
      await slow.query('begin');
      await slow.query(
        `select late.append('{0}', '{null}', $1, '{t}', '{null}', '{2030-01-01}', $1, '{null}', '{null}', '{t}', $2, null, null, null, null)`,
        [[id], '{}\n{}'],
      );
      const eager = store.append({ events: [event(`after-${id}`)] });
      await until(
        'the second append to queue',
        async () => (await slow.query('select from pg_locks where not granted')).rowCount === 1,
      );
      expect(await read()).toEqual(before);
      await slow.query(ending);
      await eager;
    }
    await slow.end();
    expect(await read()).toEqual(['1 late', '2 after-late', '3 after-abandoned']);
  });
});
