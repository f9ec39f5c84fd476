import type { Database } from './database.js';

export class FileStates<State> {
  private constructor(
    private readonly database: Database,
    private readonly watch: string,
    private readonly states: Map<string, State>,
  ) {}

  static async load<State>(database: Database, watch: string): Promise<FileStates<State>> {
    const rows = await database.rows<{ path: string; state: string }>(
      `select path, state from ${database.schema}.sightings where watch = $1`,
      [watch],
    );
    return new FileStates(
      database,
      watch,
      new Map(rows.map(({ path, state }) => [path, JSON.parse(state) as State])),
    );
  }

  get paths(): string[] {
    return [...this.states.keys()];
  }

  at(path: string): State | undefined {
    return this.states.get(path);
  }

  async save(changes: Map<string, State | undefined>): Promise<void> {
    if (changes.size === 0) return;
    const table = `${this.database.schema}.sightings`;
    const rows = [...changes].map(([path, state]) => ({ path, state: state && JSON.stringify(state) }));
    await this.database.rows(
      `with change as (select * from jsonb_to_recordset($2::text::jsonb) as c(path text, state text)),
       gone as (delete from ${table} where watch = $1 and path = any (array(select path from change where state is null)))
       insert into ${table} select $1, path, state from change where state is not null
       on conflict (watch, path) do update set state = excluded.state`,
      [this.watch, JSON.stringify(rows)],
    );
    for (const [path, state] of changes) {
      if (state === undefined) this.states.delete(path);
      else this.states.set(path, state);
    }
  }
}
