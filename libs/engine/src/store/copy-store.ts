import type { EntityManager } from 'typeorm';
import { Database } from './database.js';
import type { Location } from './database.js';

const PAGE_ROWS = 200;

/**
 * Copies every row of one store into another that is empty and unused, in one transaction. Unlike a restore, it keeps
 * tokens and unfinished work as they are. Returns whether there was a history to copy, and room for it.
 */
export function copyIntoEmptyStore(from: Location, to: Location, namespace: string): Promise<boolean> {
  const schema = `"${namespace}"`;
  const hasEvents = `exists (table ${schema}.events)`;
  return inTransaction(to, namespace, async (target) => {
    if (await isTrueIn(target, hasEvents)) return false;
    await target.query(`lock table ${schema}.events`);
    if (
      await isTrueIn(
        target,
        `${hasEvents} or exists (select from ${schema}.consumers where expires_at > now())`,
      )
    )
      return false;

    return inTransaction(from, namespace, async (source) => {
      if (!(await isTrueIn(source, hasEvents))) return false;
      // By name, `listeners` comes before `redeliveries`, which refers to it.
      const names = await target.query<{ name: string }[]>(
        `select tablename as name from pg_tables where schemaname = $1 and tablename <> 'migrations' order by 1`,
        [namespace],
      );
      const tables = names.map(({ name }) => `${schema}."${name}"`);
      await target.query(`truncate ${tables.join(', ')}`);
      for (const table of tables) await copyTable(source, target, table);
      return true;
    });
  });
}

/** Rows travel as their text, which keeps what the `json` columns hold exactly. */
async function copyTable(source: EntityManager, target: EntityManager, table: string): Promise<void> {
  await source.query(`declare copied cursor for select whole::text as text from ${table} whole`);
  for (;;) {
    const page = await source.query<{ text: string }[]>(`fetch ${PAGE_ROWS} from copied`);
    if (page.length === 0) break;
    await target.query(`insert into ${table} select * from unnest($1::text[]::${table}[])`, [
      page.map(({ text }) => text),
    ]);
  }
  await source.query('close copied');
}

async function isTrueIn(manager: EntityManager, condition: string): Promise<boolean> {
  return (await manager.query<unknown[]>(`select where ${condition}`)).length > 0;
}

async function inTransaction<Result>(
  location: Location,
  namespace: string,
  work: (manager: EntityManager) => Promise<Result>,
): Promise<Result> {
  // A statement that needs a lost connection fails, and reports it.
  const database = await Database.open(location, namespace, () => undefined);
  return database.source.transaction(work).finally(() => database.close());
}
