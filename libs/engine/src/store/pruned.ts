import { currentType } from '#contracts';
import type { EventBrief } from '../api/views.js';
import type { Database } from './database.js';

export class Pruned {
  private readonly ids: string;

  constructor(private readonly database: Database) {
    this.ids = `${database.schema}.pruned_ids`;
  }

  async count(): Promise<number> {
    return Number((await this.database.setting('pruned-events')) ?? 0);
  }

  async find(name: string): Promise<EventBrief | undefined> {
    const [row] = await this.database.rows<{ id: string; position: string; type: string; time: Date }>(
      `select id, position, type, time from ${this.ids} where id = $1 or position = $2 order by id = $1 desc limit 1`,
      [name, /^[1-9]\d{0,14}$/.test(name) ? name : null],
    );
    return (
      row && {
        ...row,
        type: currentType(row.type),
        position: Number(row.position),
        time: row.time.toISOString(),
      }
    );
  }

  async executionsOf(roots: string[]): Promise<number> {
    const sql = `select count(*)::int from ${this.ids} where root = any($1)`;
    return (await this.database.rows<{ count: number }>(sql, [roots]))[0]?.count ?? 0;
  }

  async hint(): Promise<string> {
    return (await this.count()) > 0 ? '; if it is old, it may have been pruned' : '';
  }
}
