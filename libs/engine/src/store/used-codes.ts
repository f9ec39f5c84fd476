import type { Database } from './database.js';

/**
 * Records that a sign-in code is used, and returns whether this call was the first to. Codes are kept for a day, which
 * is far longer than they are valid, so clocks that differ do not matter.
 */
export async function useCodeOnce(database: Database, code: string): Promise<boolean> {
  const settings = `${database.schema}.settings`;
  const now = 'extract(epoch from now())::bigint';
  await database.rows(
    `delete from ${settings} where name like 'used-code %' and value < (${now} - 86400)::text`,
  );
  const added = await database.rows(
    `insert into ${settings} values ('used-code ' || $1, ${now}) on conflict do nothing returning name`,
    [code],
  );
  return added.length > 0;
}
