import pg from 'pg';
import type { Deployment } from '../test/harness/deployment.js';

/** How many real executions a history must hold before it is multiplied. */
export const SEED_EXECUTIONS = 500;

/** Copies the real executions under new ids until the history has this size, and tells every reader that it has read them. */
export async function multiply(deployment: Deployment, size: number): Promise<number> {
  const database = new pg.Client(deployment.servers.postgres.url);
  await database.connect();
  const startAll = await deployment.stopAll();
  const renamed = (column: string): string =>
    `regexp_replace(${column}::text, '(?<![\\w-])\\w{8}(-\\w{4}-7\\w{3}-)', lpad(to_hex(copy), 8, '0') || '\\1', 'g')`;
  await database.query(`
    set search_path to hookline;
    with seed as (select *, row_number() over (order by position) as n, count(*) over () as length from events where stream is distinct from 'definitions')
    insert into events
    select (select max(position) from events) + (copy - 1) * length + n, ${renamed('id')}, type, subject, time, ${renamed('correlation_id')},
      ${renamed('stream')}, version, published, bytes, ${renamed('attributes')}::json, ${renamed('data')}::json
    from generate_series(1, ${Math.ceil(size / (4 * SEED_EXECUTIONS)) - 1}) as copy, seed order by 1;
    update consumers set position = (select max(position) from events)`);
  await database.query('vacuum analyze events');
  await database.query('checkpoint');
  await database.end();
  await startAll();
  return (await deployment.api.status()).position;
}
