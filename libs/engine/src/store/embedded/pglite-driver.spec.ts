import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, jest } from '@jest/globals';
import { openEmbedded } from './pglite-driver.js';

interface Pool {
  connect(lend: (error: undefined, connection: Connection, release: () => void) => void): void;
  end(done: () => void): void;
}
interface Connection {
  query(sql: string): Promise<{ rows: Record<string, unknown>[] }>;
}

it('vacuums a minute after much was written, and leaves an idle store alone @slow', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hookline-vacuum-'));
  const pool = new (await openEmbedded(folder)).Pool() as Pool;
  const query = (sql: string) =>
    new Promise<Record<string, unknown>[]>((resolve, reject) => {
      pool.connect((_error, connection, release) => {
        connection
          .query(sql)
          .then(({ rows }) => rows)
          .then(resolve, reject)
          .finally(release);
      });
    });
  const checkpointAfter = async (sql: string) => {
    await query(sql);
    jest.advanceTimersByTime(60_000);
    return (await query('select checkpoint_lsn::text from pg_control_checkpoint()'))[0];
  };
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick', 'queueMicrotask', 'performance'] });
  try {
    const first = await checkpointAfter('create table rows (value int)');
    expect(await checkpointAfter('insert into rows values (1)')).toEqual(first);
    expect(await checkpointAfter('insert into rows select generate_series(1, 20000)')).not.toEqual(first);
  } finally {
    jest.useRealTimers();
    await new Promise<void>((done) => {
      pool.end(done);
    });
    rmSync(folder, { recursive: true });
  }
});
