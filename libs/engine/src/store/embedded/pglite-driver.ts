import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { PGlite } from '@electric-sql/pglite';
import { lockFolder } from './folder-lock.js';
import { runStatement } from './run-statement.js';
import { startPglite } from './start-pglite.js';

/** PGlite has no autovacuum, so a vacuum follows this long after a query. An unused store has no timer. */
const VACUUM_AFTER_MS = 60_000;
/** An idle server only renews its leases, which is not worth a vacuum and a checkpoint. */
const LEAST_WRITTEN_BYTES = 256 * 1024;

export interface Driver {
  Pool: new () => unknown;
}

export async function openEmbedded(dataDir: string, isLocked = false): Promise<Driver> {
  const unlock = isLocked ? (): void => undefined : await lockFolder(dataDir);
  const pglite = await startPglite(join(dataDir, 'pglite'));
  return {
    Pool: class extends SingleConnectionPool {
      constructor() {
        super(pglite, unlock);
      }
    },
  };
}

/** Lends PGlite's one connection to one caller at a time, so that no two share a transaction. */
class SingleConnectionPool extends EventEmitter {
  private returned: Promise<void> = Promise.resolve();
  private readonly connection = Object.assign(new EventEmitter(), { query: this.query.bind(this) });
  private nextVacuum?: NodeJS.Timeout;
  private loggedAtVacuum = -Infinity;

  constructor(
    private readonly pglite: PGlite,
    private readonly unlock: () => void,
  ) {
    super();
  }

  connect(lend: (error: undefined, connection: unknown, release: () => void) => void): void {
    const previous = this.returned;
    this.returned = new Promise((release) => {
      // PGlite's promises settle without a turn of the event loop; without this pause they would starve timers.
      void previous.then(() => setImmediate(lend, undefined, this.connection, release));
    });
  }

  end(done: (error?: unknown) => void): void {
    this.connect((_error, _connection, release) => {
      clearTimeout(this.nextVacuum);
      this.pglite.close().then(this.unlock).then(done, done).finally(release);
    });
  }

  /** Takes either parameters or a callback, as `pg` does. */
  private query(
    sql: string,
    given?: unknown[] | ((error: unknown, result?: unknown) => void),
  ): Promise<unknown> {
    this.nextVacuum ??= setTimeout(() => {
      this.nextVacuum = undefined;
      this.vacuum();
    }, VACUUM_AFTER_MS).unref();
    const result = runStatement(this.pglite, sql, Array.isArray(given) ? given : undefined);
    if (typeof given !== 'function') return result;
    return result.then((value) => {
      given(undefined, value);
    }, given);
  }

  /** A plain VACUUM skips the pages that have not changed since the last one. */
  private vacuum(): void {
    this.connect((_error, _connection, release) => {
      this.maintain()
        .catch((error: unknown) => this.emit('error', error))
        .finally(release);
    });
  }

  private async maintain(): Promise<void> {
    if ((await this.loggedBytes()) - this.loggedAtVacuum < LEAST_WRITTEN_BYTES) return;
    // Analysing samples a table afresh, so it is done only for those that have grown by a tenth.
    const { rows } = await this.pglite.query<{ name: string; grown: boolean }>(
      `select oid::regclass::text as name,
         pg_relation_size(oid) > relpages * 1.1 * current_setting('block_size')::int as grown
       from pg_class where relkind = 'r' and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')`,
    );
    for (const { name, grown } of rows) await this.pglite.query(`vacuum (analyze ${String(grown)}) ${name}`);
    // PGlite makes no checkpoints by itself, so its write-ahead log would only grow.
    await this.pglite.query('checkpoint');
    this.loggedAtVacuum = await this.loggedBytes();
  }

  private async loggedBytes(): Promise<number> {
    const { rows } = await this.pglite.query<{ bytes: string }>(
      "select pg_current_wal_lsn() - '0/0' as bytes",
    );
    return Number(rows[0]?.bytes);
  }
}
