import type { Socket } from 'node:net';
import pg from 'pg';

/**
 * Whether the server is at work on a connection's query. Behind a connection pooler the process id is not a real one, so
 * the query's text stands for it.
 */
const IS_WORKING = `
  with backend as (
    select pid, query, state = 'active' and wait_event_type is distinct from 'Client' as is_working
    from pg_stat_activity where usename = session_user)
  select coalesce(
    (select is_working from backend where pid = $1),
    exists (select from backend where is_working and starts_with($2, query))) as is_working`;

export type WatchedConfig = pg.ClientConfig & { silenceMs: number };

/**
 * A connection that gives up on a query which the network has lost. When a query has had no answer for `silenceMs`,
 * a second connection asks the server about it. So a slow query takes as long as it needs, and a lost one fails.
 */
export class WatchedClient extends pg.Client {
  /** node-postgres sets these two properties, and leaves them out of its types. */
  declare readonly processID: number;
  declare readonly readyForQuery: boolean;
  private latestQuery = '';

  constructor(private readonly config: WatchedConfig) {
    super(config);
    // Without this, Node checks the certificate of a server at an IP address against the name "localhost".
    if (typeof this.ssl === 'object') Object.assign(this.ssl, { host: this.host });
    this.once('connect', () => {
      const socket = this.connection.stream as Socket;
      socket.setTimeout(config.silenceMs).on('timeout', () => void this.onSilence(socket));
    });
  }

  override query(...given: unknown[]): never {
    this.latestQuery = String(given[0]);
    return super.query(...(given as [string])) as never;
  }

  private async onSilence(socket: Socket): Promise<void> {
    // The server has not answered a request to close.
    if (socket.writableEnded) socket.destroy();
    if (socket.destroyed || this.readyForQuery) return;
    const { bytesRead } = socket;
    const isWorking = await this.isServerWorking();
    if (socket.bytesRead > bytesRead) return;
    const message = `PostgreSQL has not answered for ${this.config.silenceMs / 1000} s`;
    if (isWorking) socket.setTimeout(this.config.silenceMs);
    else socket.destroy(Object.assign(new Error(message), { code: 'ETIMEDOUT' }));
  }

  private async isServerWorking(): Promise<boolean> {
    const { silenceMs } = this.config;
    const other = new WatchedClient({
      ...this.config,
      connectionTimeoutMillis: silenceMs / 2,
      query_timeout: silenceMs / 2,
    });
    other.on('error', () => undefined);
    try {
      await other.connect();
      const answer: Promise<pg.QueryResult<{ is_working: boolean }>> = other.query(IS_WORKING, [
        this.processID,
        this.latestQuery,
      ]);
      return (await answer).rows[0]?.is_working === true;
    } catch (error) {
      // A server that refuses, as for too many connections, is still there.
      return error instanceof pg.DatabaseError;
    } finally {
      void other.end();
    }
  }
}
