import type { QueryRunner } from 'typeorm';
import { Migration } from './migration.js';

const PAGE_ROWS = 500;

/** Storage format 6: what waits for an execution, and a task's title, are columns. Internal events start with `@`. */
export class Columns1000000000006 extends Migration {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('alter table executions add awaited_by text collate "C"');
    // The state is not read as JSON, which PostgreSQL refuses if any part of it holds \u0000.
    await runner.query(`
      update executions set awaited_by = substring(state from '"eventType":"[^"]*","awaitedBy":"([^"]+)"')
      where strpos(state, '"awaitedBy":') > 0`);

    await runner.query('alter table tasks add title text collate "C"');
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows = (await runner.query(
        `select key, state from tasks where key > $1 order by key limit ${PAGE_ROWS}`,
        [after],
      )) as { key: string; state: string }[];
      const filled = rows.map(({ key, state }) => {
        const task = JSON.parse(state) as { title: string; priority?: number };
        const title = task.title.toWellFormed().replaceAll('\0', '');
        return { key, title, state: JSON.stringify({ ...task, priority: task.priority ?? 0 }) };
      });
      await runner.query(
        `update tasks set title = filled.title, state = filled.state
         from json_to_recordset($1::text::json) as filled(key text, title text, state text) where tasks.key = filled.key`,
        [JSON.stringify(filled)],
      );
      after = rows.at(-1)?.key;
    }
  }
}
