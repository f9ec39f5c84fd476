import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPglite } from '../libs/engine/src/store/embedded/start-pglite.js';
import { milliseconds } from './measures.js';

/**
 * `npm run bench:sync` times a commit of one row in the embedded store, with and without the wait for the disk. The two
 * take turns. `TMPDIR` chooses the disk.
 */

const ROUNDS = 10;
const COMMITS_PER_ROUND = 500;

const folder = await mkdtemp(join(tmpdir(), 'hookline-sync-'));
try {
  const store = await startPglite(join(folder, 'pglite'));
  await store.exec('create table notes (text text)');
  const totalMs = { on: 0, off: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    for (const setting of ['on', 'off'] as const) {
      await store.exec(`set synchronous_commit = ${setting}`);
      for (let commit = 0; commit < COMMITS_PER_ROUND; commit++)
        totalMs[setting] += await milliseconds(() =>
          store.exec("insert into notes values (repeat('x', 1000))"),
        );
    }
  }
  await store.close();
  const mean = (total: number): number => Number((total / ROUNDS / COMMITS_PER_ROUND).toFixed(2));
  console.log(JSON.stringify({ syncedMs: mean(totalMs.on), unsyncedMs: mean(totalMs.off) }));
} finally {
  await rm(folder, { recursive: true, force: true });
}
