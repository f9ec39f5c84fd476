import { createHash, randomUUID } from 'node:crypto';
import { HooklineError, MIB, parseJsonObject, upcast } from '#contracts';
import type { HooklineEvent, JsonObject } from '#contracts';
import { rowsOf } from './appender.js';
import type { EventStore } from './event-store.js';

/**
 * A backup is one JSON object a line: a header, every event in order, a line for each row that says how far the
 * history has been dealt with or what was pruned from it, and a last line with the SHA-256 of all before it.
 */

/** Format 2 added what was pruned, and format 3 the names of internal events. All three are read alike. */
const FORMAT = 3;
const PRUNED_TABLES = ['pruned_ids', 'pruned_hooks', 'pruned_statistics'];
const PAGE_ROWS = 5000;
const BATCH_BYTES = 4 * MIB;

/**
 * The tables of checkpoints that a backup has beside the events. Read models are rebuilt, and leases and token keys
 * are not copied.
 */
const CHECKPOINT_TABLES: Record<
  string,
  { columns: string; where?: string; fresh?: Record<string, string | number> }
> = {
  listeners: { columns: 'name, types, position', fresh: { expires_at: '-infinity' } },
  redeliveries: { columns: 'listener, position, error' },
  open_streams: { columns: 'stream, position' },
  consumers: {
    columns: 'name, position',
    where: `name in ('dispatcher', 'process-manager')`,
    fresh: { holder: '', epoch: 0, expires_at: '-infinity' },
  },
};

type Header = { events: number; pruned?: number };

/** A backup needs no transaction, and holds up nothing but a prune. */
export async function* backUp(store: EventStore): AsyncGenerator<string, void> {
  const { database } = store;
  const [consumers, name] = [`${database.schema}.consumers`, `backup ${randomUUID()}`];
  // A store that cannot be written is still backed up. If it is pruned meanwhile, the backup fails at its end.
  const write = (sql: string): Promise<unknown> => database.rows(sql, [name]).catch(() => undefined);
  const holdOffPrunes = (): Promise<unknown> =>
    write(`insert into ${consumers} values ($1, '', 0, now() + interval '5 minutes')
           on conflict (name) do update set expires_at = excluded.expires_at`);
  try {
    await holdOffPrunes();
    // Waits for a step of a prune that has already begun.
    await database.rows('select pg_advisory_xact_lock(hashtext($1), 1)', [database.schema.slice(1, -1)]);
    for await (const piece of backupText(store)) {
      yield piece;
      await holdOffPrunes();
    }
  } finally {
    await write(`delete from ${consumers} where name = $1 or (name like 'backup %' and expires_at < now())`);
  }
}

async function* backupText(store: EventStore): AsyncGenerator<string, void> {
  const pruned = await store.pruned.count();
  const { schema } = store.database;
  // One statement reads all checkpoints, so that they agree with the head.
  const rows = await store.database.rows<{ place: string; row: JsonObject }>(
    [
      `select 'head' as place, json_build_object('position', coalesce(max(position), 0)) as row from ${schema}.events`,
      ...Object.entries(CHECKPOINT_TABLES).map(
        ([place, { columns, where = 'true' }]) =>
          `select '${place}', to_json(r) from (select ${columns} from ${schema}.${place} where ${where}) as r`,
      ),
    ].join(' union all '),
  );
  const through = rows.find(({ place }) => place === 'head')?.row.position as number;
  const hash = createHash('sha256');
  const lines = (records: object[]): string => {
    const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
    hash.update(text);
    return text;
  };

  const header: Header = { events: through - pruned, pruned: pruned || undefined };
  yield lines([{ hookline: 'backup', format: FORMAT, ...header, time: new Date().toISOString() }]);
  for await (const events of store.pages({ through })) yield lines(events);
  yield lines(rows.filter(({ place }) => place !== 'head'));
  for (const place of PRUNED_TABLES)
    for await (const page of tablePages(store, place)) yield lines(page.map((row) => ({ place, row })));
  if ((await store.pruned.count()) !== pruned)
    throw new HooklineError(
      'conflict',
      'the history was pruned while it was being read; make the backup again',
    );
  yield `${JSON.stringify({ hookline: 'end', sha256: hash.digest('hex') })}\n`;
}

async function* tablePages({ database }: EventStore, table: string): AsyncGenerator<JsonObject[], void> {
  for (let last: JsonObject | undefined; ;) {
    const page = await database.rows<{ row: JsonObject }>(
      `select to_json(t) as row from ${database.schema}.${table} t ${last ? 'where id > $1' : ''} order by id limit ${PAGE_ROWS}`,
      last ? [last.id] : [],
    );
    if (page.length === 0) return;
    yield page.map(({ row }) => row);
    last = page.at(-1)?.row;
  }
}

export async function restore(
  store: EventStore,
  lines: AsyncIterable<string>,
  onProgress: (position: number, head: number) => void,
): Promise<number> {
  const { schema, source, readModels } = store.database;
  return source.transaction(async (manager) => {
    await manager.query(`lock table ${schema}.events`);
    const [state] = await manager.query<{ has_events: boolean; is_led: boolean }[]>(
      `select exists (table ${schema}.events) as has_events, exists (select from ${schema}.consumers where expires_at > now()) as is_led`,
    );
    if (state?.has_events)
      throw new HooklineError(
        'conflict',
        'this store is not empty; restore into a new database, HOOKLINE_NAMESPACE or HOOKLINE_DATA_DIR',
      );
    if (state?.is_led)
      throw new HooklineError(
        'conflict',
        'Hookline is running on this store; stop every service first, as "hookline down" does for those of "hookline up"',
      );

    const places = new Map<string, JsonObject[]>(
      [...Object.keys(CHECKPOINT_TABLES), ...PRUNED_TABLES].map((place) => [place, []]),
    );
    const insertRows = (place: string, fresh?: JsonObject): Promise<unknown> =>
      manager.query(
        `insert into ${schema}.${place} select * from jsonb_populate_recordset(null::${schema}.${place}, $1::text::jsonb) on conflict do nothing`,
        [
          JSON.stringify(
            places
              .get(place)
              ?.splice(0)
              .map((row) => ({ ...row, ...fresh })),
          ),
        ],
      );
    let [batch, bytes, count, pruned] = [[] as object[], 0, 0, 0];
    const flush = async (head: number): Promise<void> => {
      await manager.query(
        `insert into ${schema}.events
         select position, id, type, subject, time, correlation_id, stream, version, published, octet_length(data), attributes::json, data::json
         from jsonb_to_recordset($1::text::jsonb) as r(position bigint, id text, type text, subject text, time timestamptz,
           correlation_id text, stream text, version integer, published boolean, attributes text, data text)`,
        [JSON.stringify(batch)],
      );
      [batch, bytes] = [[], 0];
      onProgress(count, head);
    };
    for await (const { record, size, header } of recordsIn(lines)) {
      pruned = header.pruned ?? 0;
      if ('specversion' in record) {
        const { position, stream, streamversion = 0, ...event } = upcast(record as unknown as HooklineEvent);
        const write = {
          events: [event],
          stream: stream === undefined ? undefined : { name: stream, version: streamversion - 1 },
        };
        batch.push({ ...rowsOf(write)[0], position });
        count++;
        if ((bytes += size) > BATCH_BYTES || count === header.events) await flush(header.events);
      } else {
        const place = record.place as string;
        const waiting = places.get(place)?.push(record.row as JsonObject);
        if (waiting === PAGE_ROWS && PRUNED_TABLES.includes(place)) await insertRows(place);
      }
    }

    await manager.query(`delete from ${schema}.consumers`);
    // What the old deployment has published is not published again.
    const head = count + pruned;
    places.get('consumers')?.push({ name: 'relay', position: head }, { name: 'projector', position: 0 });
    for (const place of places.keys()) await insertRows(place, CHECKPOINT_TABLES[place]?.fresh);
    for (const model of readModels)
      if (model.seed) await manager.query(model.seed(`${schema}.${model.name}`, schema));
    await manager.query(
      `insert into ${schema}.settings values ('restored-through', $1), ('pruned-events', $2)
       on conflict (name) do update set value = excluded.value`,
      [String(head), String(pruned)],
    );
    await manager.query(`analyze ${schema}.events`);
    return count;
  });
}

/** The lines between the header and the last. It ends only if the file is whole, and otherwise throws. */
async function* recordsIn(
  lines: AsyncIterable<string>,
): AsyncGenerator<{ record: JsonObject; size: number; header: Header }, void> {
  const fault = (what: string): HooklineError =>
    new HooklineError('conflict', `${what}; nothing was restored`);
  const hash = createHash('sha256');
  let [number, hasEnded] = [0, false];
  let header: Header | undefined;
  for await (const given of lines) {
    const line = given.trim();
    number++;
    if (line === '') continue;
    if (hasEnded) throw fault(`line ${number} comes after the end of the backup`);
    if (!header && !line.startsWith('{"hookline":"backup"')) throw fault('this is not a Hookline backup');
    const record = parseJsonObject(line);
    if (!record) throw fault(`the backup is cut short or damaged at line ${number}`);

    hasEnded = record.hookline === 'end';
    if (hasEnded && record.sha256 !== hash.copy().digest('hex'))
      throw fault('the backup was changed after it was made');
    hash.update(`${line}\n`);
    if (header && !hasEnded) yield { record, size: line.length, header };
    if (header) continue;
    if (typeof record.format !== 'number') throw fault(`the backup is damaged at line ${number}`);
    if (record.format > FORMAT) throw fault('this backup was made by a newer Hookline');
    header = record as Header;
  }
  if (!hasEnded) throw fault(header ? `the backup is cut short after line ${number}` : 'the file is empty');
}
