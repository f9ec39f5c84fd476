import type { HooklineEvent } from '#contracts';
import type { Database, Fence, Row } from '#store';
import { PROJECTIONS } from './projections.js';
import type { Projection } from './projections.js';

/** One set of the read models' tables: the live one, or with a `suffix` the one that a rebuild fills. */
export class Tables {
  constructor(
    private readonly database: Database,
    private readonly suffix = '',
  ) {}

  nameOf({ table }: Projection): string {
    return `${this.database.schema}.${table.options.name}${this.suffix}`;
  }

  /** One statement, so the rows and the writer's checkpoint move together, and a frozen writer holds no lock. */
  async project(events: HooklineEvent[], { name, epoch }: Fence): Promise<void> {
    const parameters: unknown[] = [name, epoch, events.at(-1)?.position];
    const upserts: string[] = [];
    for (const projection of PROJECTIONS) {
      const rows = await this.changedRows(projection, events);
      if (rows.length === 0) continue;
      const target = this.nameOf(projection);
      const columns = Object.keys(projection.table.options.columns).filter(
        (column) => column !== 'key' && column !== 'position',
      );
      parameters.push(JSON.stringify(rows.map((row) => ({ ...row, state: JSON.stringify(row.state) }))));
      upserts.push(`, upsert_${upserts.length} as (
        insert into ${target} select * from jsonb_populate_recordset(null::${target}, $${parameters.length}::text::jsonb)
        where exists (table fence)
        on conflict (key) do update set ${columns.map((column) => `${column} = excluded.${column}`).join(', ')})`);
    }
    const fenced = await this.database.rows(
      `with fence as (
        update ${this.database.schema}.consumers set position = $3 where name = $1 and epoch = $2 returning true
      )${upserts.join('')} table fence`,
      parameters,
    );
    if (fenced.length === 0) throw new Error(`another ${name}, or a rebuild, has taken over`);
  }

  private async changedRows(projection: Projection, events: HooklineEvent[]): Promise<Row[]> {
    const keyed = events.flatMap((event) => {
      const key = projection.keyOf(event);
      return key === undefined ? [] : { key, event };
    });
    const firsts = new Map(keyed.toReversed().map(({ key, event }) => [key, event]));
    const rows = await this.read(
      projection,
      [...firsts].flatMap(([key, event]) => (projection.startsRow(event) ? [] : key)),
    );
    for (const { key, event } of keyed) {
      const row = rows.get(key);
      rows.set(key, {
        state: undefined,
        ...row,
        ...projection.evolve(row, event),
        key,
        position: row?.position ?? event.position,
      });
    }
    return [...rows.values()];
  }

  private async read(projection: Projection, keys: string[]): Promise<Map<string, Row>> {
    if (keys.length === 0) return new Map();
    const found = await this.database.rows<{ row: Row<string> }>(
      `select to_json(t) as row from ${this.nameOf(projection)} t where key = any($1)`,
      [keys],
    );
    return new Map(found.map(({ row }) => [row.key, { ...row, state: JSON.parse(row.state) as unknown }]));
  }
}
