import type { HooklineEvent } from '#contracts';
import type { Database, Fence, ReadModel, Row } from '#engine/store';

/** A rebuild's commits need no flush: after a crash it starts over, and its last commit flushes all the earlier ones. */
const NO_FLUSH = `set_config('synchronous_commit', 'off', true)`;

type Changes = Map<ReadModel, Map<string, Row>>;

export class Tables {
  /** The next batch mostly changes the rows of the last, which no other process writes during the term. */
  private latest?: Changes;

  constructor(
    private readonly database: Database,
    private readonly suffix = '',
  ) {}

  nameOf({ name }: ReadModel): string {
    return `${this.database.schema}.${name}${this.suffix}`;
  }

  async project(events: HooklineEvent[], fence: Fence): Promise<void> {
    const changes = await this.changes(events, this.latest);
    await this.save(changes, fence, events.at(-1)?.position);
    this.latest = changes;
  }

  /** For a long pass: each page's rows are worked out while the last page's are being saved. */
  async projectAll(
    pages: AsyncIterable<HooklineEvent[]>,
    fence: Fence,
    onPage: (position: number) => void,
  ): Promise<void> {
    let unsaved: Changes | undefined;
    let saving: Promise<void> | undefined;
    try {
      for await (const events of pages) {
        const { position } = events.at(-1) as HooklineEvent;
        [unsaved] = await Promise.all([this.changes(events, unsaved), saving]);
        saving = this.save(unsaved, fence, position);
        // A failure is thrown where it is awaited.
        saving.catch(() => undefined);
        onPage(position);
      }
    } finally {
      await saving;
    }
  }

  private async changes(events: HooklineEvent[], unsaved?: Changes): Promise<Changes> {
    const changes: Changes = new Map();
    for (const model of this.database.readModels)
      changes.set(model, await this.changedRows(model, events, unsaved?.get(model)));
    return changes;
  }

  /** Saves in one statement, so the rows and the writer's checkpoint move together, and a frozen writer holds no lock. */
  private async save(changes: Changes, { name, epoch }: Fence, checkpoint?: number): Promise<void> {
    const parameters: unknown[] = [name, epoch, checkpoint];
    const upserts: string[] = [];
    for (const [model, rows] of changes) {
      if (rows.size === 0) continue;
      const target = this.nameOf(model);
      const columns = ['state', ...Object.keys(model.columns)];
      parameters.push(
        JSON.stringify([...rows.values()].map((row) => ({ ...row, state: JSON.stringify(row.state) }))),
      );
      upserts.push(`, upsert_${upserts.length} as (
        insert into ${target} select * from json_populate_recordset(null::${target}, $${parameters.length}::text::json)
        where exists (table fence)
        on conflict (key) do update set ${columns.map((column) => `${column} = excluded.${column}`).join(', ')})`);
    }
    const fenced = await this.database.rows(
      `with fence as (
        update ${this.database.schema}.consumers set position = $3 where name = $1 and epoch = $2 
        returning ${this.suffix === '' ? 'true' : NO_FLUSH}
      )${upserts.join('')} table fence`,
      parameters,
    );
    if (fenced.length === 0) throw new Error(`another ${name}, or a rebuild, has taken over`);
  }

  private async changedRows(
    model: ReadModel,
    events: HooklineEvent[],
    unsaved?: Map<string, Row>,
  ): Promise<Map<string, Row>> {
    const keys = events.map((event) => model.keyOf(event));
    const [seen, stored] = [new Set<string>(), [] as string[]];
    events.forEach((event, index) => {
      const key = keys[index];
      if (key === undefined || seen.has(key)) return;
      seen.add(key);
      if (!model.startsRow(event) && !unsaved?.has(key)) stored.push(key);
    });

    const rows = await this.read(model, stored);
    events.forEach((event, index) => {
      const key = keys[index];
      if (key === undefined) return;
      const own = rows.get(key);
      const row = own ?? unsaved?.get(key);
      const change = model.evolve(row, event);
      if (own) Object.assign(own, change);
      else rows.set(key, Object.assign({ key, position: event.position, state: undefined }, row, change));
    });
    return rows;
  }

  private async read(model: ReadModel, keys: string[]): Promise<Map<string, Row>> {
    if (keys.length === 0) return new Map();
    const found = await this.database.rows<{ row: Row<string> }>(
      `select to_json(t) as row from ${this.nameOf(model)} t where key = any($1)`,
      [keys],
    );
    return new Map(found.map(({ row }) => [row.key, { ...row, state: JSON.parse(row.state) as unknown }]));
  }
}
