import { MigrationExecutor } from 'typeorm';
import type { DataSource } from 'typeorm';
import { HooklineError } from '#contracts';
import { Events1000000000001 } from './001-events.js';
import { ExecutionTimes1000000000002 } from './002-execution-times.js';
import { Sessions1000000000003 } from './003-sessions.js';
import { Questions1000000000004 } from './004-questions.js';
import { Retention1000000000005 } from './005-retention.js';
import { Columns1000000000006 } from './006-columns.js';
import { Append1000000000007 } from './007-append.js';

export const MIGRATIONS = [
  Events1000000000001,
  ExecutionTimes1000000000002,
  Sessions1000000000003,
  Questions1000000000004,
  Retention1000000000005,
  Columns1000000000006,
  Append1000000000007,
];

/** One transaction under one lock: of several services that start at once, one migrates and the rest find it done. */
export async function migrate(source: DataSource, namespace: string): Promise<void> {
  await source.transaction(async (manager) => {
    await manager.query(`set local idle_in_transaction_session_timeout = '30s'`);
    await manager.query('select pg_advisory_xact_lock(hashtext($1), 0)', [namespace]);
    // Not `if not exists`, which needs the right to create schemas even when an administrator has made this one.
    const found = await manager.query<unknown[]>('select from pg_namespace where nspname = $1', [namespace]);
    if (found.length === 0) await manager.query(`create schema "${namespace}"`);
    await manager.query(`set local search_path to "${namespace}"`);

    const executor = new MigrationExecutor(source, manager.queryRunner);
    const applied = await executor.getExecutedMigrations();
    if (applied.some(({ name }) => !MIGRATIONS.some((known) => known.name === name))) {
      throw new HooklineError(
        'conflict',
        'this store was written by a newer Hookline; upgrade before opening it',
      );
    }
    await executor.executePendingMigrations();
  });
}
