import { createHash } from 'node:crypto';
import { HooklineError, MIB, parseJsonObject } from '#contracts';
import type { HooklineEvent, JsonObject } from '#contracts';
import { rowsOf } from './appender.js';
import type { EventStore } from './event-store.js';

/**
 * A backup is one JSON object a line: a header, every event in order, a line for each row that says how far the
 * history has been dealt with, and a last line with the SHA-256 of all before it.
 */

const FORMAT = 1;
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

/** Yields the text of a backup, in pieces. The history only grows, so it needs no transaction and holds nothing up. */
export async function* backUp(store: EventStore): AsyncGenerator<string, void> {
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

  yield lines([{ hookline: 'backup', format: FORMAT, events: through, time: new Date().toISOString() }]);
  for await (const events of store.pages({ through })) yield lines(events);
  yield lines(rows.filter(({ place }) => place !== 'head'));
  yield `${JSON.stringify({ hookline: 'end', sha256: hash.digest('hex') })}\n`;
}

/** Fills an empty store, in one transaction, so a faulty file leaves it empty. Returns how many events it holds. */
export async function restore(
  store: EventStore,
  lines: AsyncIterable<string>,
  onProgress: (position: number, head: number) => void,
): Promise<number> {
  const { schema, source } = store.database;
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

    const places = new Map<string, JsonObject[]>(Object.keys(CHECKPOINT_TABLES).map((place) => [place, []]));
    let [batch, bytes, count] = [[] as object[], 0, 0];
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
    for await (const { record, size, head } of recordsIn(lines)) {
      if ('specversion' in record) {
        const { position, stream, streamversion = 0, ...event } = record as unknown as HooklineEvent;
        const write = {
          events: [event],
          stream: stream === undefined ? undefined : { name: stream, version: streamversion - 1 },
        };
        batch.push({ ...rowsOf(write)[0], position });
        count++;
        if ((bytes += size) > BATCH_BYTES || count === head) await flush(head);
      } else {
        places.get(record.place as string)?.push(record.row as JsonObject);
      }
    }

    await manager.query(`delete from ${schema}.consumers`);
    // What the old deployment has published is not published again.
    places.get('consumers')?.push({ name: 'relay', position: count }, { name: 'projector', position: 0 });
    for (const [place, { fresh }] of Object.entries(CHECKPOINT_TABLES)) {
      await manager.query(
        `insert into ${schema}.${place} select * from jsonb_populate_recordset(null::${schema}.${place}, $1::text::jsonb) on conflict do nothing`,
        [JSON.stringify(places.get(place)?.map((row) => ({ ...row, ...fresh })))],
      );
    }
    await manager.query(
      `insert into ${schema}.settings values ('restored-through', $1) on conflict (name) do update set value = $1`,
      [String(count)],
    );
    await manager.query(`analyze ${schema}.events`);
    return count;
  });
}

/** The lines between the header and the last. It ends only if the file is whole, and otherwise throws. */
async function* recordsIn(
  lines: AsyncIterable<string>,
): AsyncGenerator<{ record: JsonObject; size: number; head: number }, void> {
  const fault = (what: string): HooklineError =>
    new HooklineError('conflict', `${what}; nothing was restored`);
  const hash = createHash('sha256');
  let [number, head, hasEnded] = [0, -1, false];
  for await (const given of lines) {
    const line = given.trim();
    number++;
    if (line === '') continue;
    if (hasEnded) throw fault(`line ${number} comes after the end of the backup`);
    if (head < 0 && !line.startsWith('{"hookline":"backup"')) throw fault('this is not a Hookline backup');
    const record = parseJsonObject(line);
    if (!record) throw fault(`the backup is cut short or damaged at line ${number}`);

    hasEnded = record.hookline === 'end';
    if (hasEnded && record.sha256 !== hash.copy().digest('hex'))
      throw fault('the backup was changed after it was made');
    hash.update(`${line}\n`);
    if (head >= 0 && !hasEnded) yield { record, size: line.length, head };
    if (head >= 0) continue;
    if (typeof record.format !== 'number') throw fault(`the backup is damaged at line ${number}`);
    if (record.format !== FORMAT) throw fault('this backup was made by a newer Hookline');
    head = record.events as number;
  }
  if (!hasEnded) throw fault(head < 0 ? 'the file is empty' : `the backup is cut short after line ${number}`);
}
