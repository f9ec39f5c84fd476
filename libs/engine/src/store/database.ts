import { join } from 'node:path';
import { DataSource } from 'typeorm';
import { HooklineError, messageOf } from '#contracts';
import { migrate, MIGRATIONS } from './migrations/migrate.js';
import { tlsAdvice, urlsToTry } from './postgres/tls-modes.js';
import type { ReadModel } from './read-model.js';
import { StoreWatch } from './store-watch.js';

/**
 * `silenceMs` is how long a query may go unanswered before the server is asked about it. `file` is one of the server's
 * own, if it keeps them in the workspace's data folder. `isLocked` says that this process holds the folder's lock already.
 */
export type Location =
  | { url: string; silenceMs?: number; file?: string }
  | { dataDir: string; isLocked?: boolean };

const SILENCE_MS = 10_000;
const KEEPALIVE_MS = 10_000;

export class Database {
  /** The schema's name, quoted for SQL. */
  readonly schema: string;
  readonly isEmbedded: boolean;
  readonly watch: StoreWatch;

  private constructor(
    readonly source: DataSource,
    readonly readModels: ReadModel[],
    location: Location,
    namespace: string,
  ) {
    this.schema = `"${namespace}"`;
    this.isEmbedded = 'dataDir' in location;
    const query = this.rows.bind(this)<Record<string, unknown>>;
    this.watch =
      'dataDir' in location
        ? new StoreWatch(location.dataDir, query, join(location.dataDir, 'pglite/global/pg_control'))
        : new StoreWatch('PostgreSQL', query, location.file);
  }

  static async open(
    location: Location,
    namespace: string,
    onError: (error: unknown) => void,
    readModels: ReadModel[] = [],
  ): Promise<Database> {
    const source = await connect(location, namespace, onError, readModels);
    await migrate(source, namespace).catch(async (error: unknown) => {
      await source.destroy();
      throw error;
    });
    const database = new Database(source, readModels, location, namespace);
    // This process has locked the embedded store's folder, so any lease in it belongs to a dead process.
    if (database.isEmbedded)
      await database.rows(`update ${database.schema}.consumers set expires_at = '-infinity'`);
    else await database.watch.rememberSchema(database.schema);
    return database;
  }

  async rows<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    const runner = this.source.createQueryRunner();
    try {
      return (await runner.query(sql, parameters, true)).records as Row[];
    } finally {
      await runner.release();
      this.watch.checkFiles();
    }
  }

  async setting(
    name: 'token-key' | 'api-url' | 'restored-through' | 'pruned-events' | 'stopped-epoch',
  ): Promise<string | undefined> {
    const [row] = await this.rows<{ value: string }>(
      `select value from ${this.schema}.settings where name = $1`,
      [name],
    );
    return row?.value;
  }

  async tokenKey(): Promise<string> {
    const key = await this.setting('token-key');
    if (key === undefined) throw new Error('the settings table has lost its token key');
    return key;
  }

  async setSetting(name: 'api-url' | 'stopped-epoch', value: string): Promise<void> {
    await this.rows(
      `insert into ${this.schema}.settings values ($1, $2)
       on conflict (name) do update set value = excluded.value where settings.value <> excluded.value`,
      [name, value],
    );
  }

  close(): Promise<void> {
    return this.source.destroy().finally(this.watch.close.bind(this.watch));
  }
}

async function connect(
  location: Location,
  namespace: string,
  onError: (error: unknown) => void,
  readModels: ReadModel[],
): Promise<DataSource> {
  const initialize = (connection: { url: string; extra: object } | { driver: object }): Promise<DataSource> =>
    new DataSource({
      type: 'postgres',
      ...connection,
      schema: namespace,
      entities: readModels.map(({ entity }) => entity),
      migrations: MIGRATIONS,
      installExtensions: false,
      applicationName: 'hookline',
      connectTimeoutMS: 5000,
      poolErrorHandler: onError,
    }).initialize();
  const unavailable = (place: string, errors: unknown[], advice: string[] = []): HooklineError =>
    new HooklineError(
      'unavailable',
      `cannot open ${place}: ${[...new Set(errors.map(messageOf)), ...advice].join('; ')}`,
    );

  if ('dataDir' in location) {
    const driver = await (
      await import('./embedded/pglite-driver.js')
    ).openEmbedded(location.dataDir, location.isLocked);
    return initialize({ driver }).catch((error: unknown) => {
      throw unavailable(location.dataDir, [error]);
    });
  }

  const { WatchedClient: Client } = await import('./postgres/watched-client.js');
  const { silenceMs = SILENCE_MS } = location;
  const extra = { Client, silenceMs, keepAlive: true, keepAliveInitialDelayMillis: KEEPALIVE_MS };
  const errors: unknown[] = [];
  for (const url of urlsToTry(location.url)) {
    try {
      return await initialize({ url, extra });
    } catch (error) {
      // "No TLS" does not explain why the next attempt fails, so that error is dropped.
      if (messageOf(errors[0]).includes('does not support SSL')) errors.pop();
      errors.push(error);
      // An outage says nothing about TLS, so it must not lead to a connection without it.
      if (isOutage(error)) break;
    }
  }
  throw unavailable('PostgreSQL at HOOKLINE_DATABASE_URL', errors, tlsAdvice(messageOf(errors[0])));
}

/** SQLSTATE classes for a lost connection, exhausted resources, a shutdown and a read-only standby, and the socket's own codes. */
const OUTAGE_CODES = /^(08|53|57P|25006|E[A-Z_]+$)/;

export function isOutage(error: unknown): boolean {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  return (
    OUTAGE_CODES.test(code) ||
    /Connection terminated|trying to connect|not queryable|already released/.test(messageOf(error))
  );
}
