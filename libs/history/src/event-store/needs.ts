import { ATTENTION_MS, currentType, FAILURES, storedTypes } from '#contracts';
import type { KeepReason } from '#contracts';
import { conditionOf } from '#engine/store';
import type { EventStore } from '#engine/store';
import type { StoredEvent } from '../retention.js';

export const READERS = ['dispatcher', 'process-manager', 'relay'] as const;

type Row = Omit<StoredEvent, 'position' | 'time' | 'stream' | 'version' | 'neededAs'> & {
  position: string;
  time: Date;
  stream: string | null;
  version: number | null;
  reason: KeepReason | null;
};

export class Needs {
  private constructor(
    private readonly store: EventStore,
    private readonly rateWindowStart: Date,
    private readonly forAttention: Set<number>,
  ) {}

  /**
   * The attention list shows a recent failure unless a later run of its hook on its subject has replaced it. So the
   * latest of those runs must stay, whether it is the failure or not.
   */
  static async load(store: EventStore, rateWindowMs: number): Promise<Needs> {
    const executions = `${store.database.schema}.executions`;
    const rows = await store.database.rows<{ position: string }>(
      `select max(position) as position from ${executions}
       where (status = any($1) or status = 'succeeded') and (hook_id, coalesce(subject, '')) in (
         select hook_id, coalesce(subject, '') from ${executions}
         where status = any($1) and triggered_at >= $2 and awaited_by is null)
       group by hook_id, subject`,
      [[...FAILURES, 'skipped'], Date.now() - ATTENTION_MS],
    );
    return new Needs(
      store,
      new Date(Date.now() - rateWindowMs),
      new Set(rows.map(({ position }) => Number(position))),
    );
  }

  async read(column: 'correlation_id' | 'stream', values: string[]): Promise<StoredEvent[]> {
    const { database } = this.store;
    const { schema } = database;
    const parameters: unknown[] = [
      values,
      this.rateWindowStart.toISOString(),
      storedTypes(['@execution:admitted']),
    ];
    const listeners = await database.rows<{ types: string[]; position: string }>(
      `select types, position from ${schema}.listeners`,
    );
    const isUndelivered = listeners.map(
      ({ types, position }) => `(${conditionOf({ triggers: types, after: Number(position) }, parameters)})`,
    );
    const checkpoint = (name: string): string =>
      `coalesce((select position from ${schema}.consumers where name = '${name}'), 0)`;
    const unfinishedTask = `select from ${schema}.tasks t where t.status not in ('done', 'cancelled')`;

    const sql = `select position, id, type, time, correlation_id as root, stream, version, case
         when exists (select from ${schema}.open_streams o where o.stream = e.stream)
           or exists (${unfinishedTask} and t.key = e.subject)
           or (stream like 'chain/%' and exists (${unfinishedTask} and t.chain_id = substr(e.stream, 7) collate "default"))
           or exists (select from ${schema}.workflows w where w.status in ('active', 'paused')
             and (e.stream = 'workflow/' || w.key or e.subject = w.key))
           then 'unfinished'
         when position > ${checkpoint('projector')} or (published and position > least(${READERS.map(checkpoint).join(', ')}))
           then 'unread'
         when ${[...isUndelivered, `position in (select position from ${schema}.redeliveries)`].join(' or ')}
           then 'listener'
         when stream ~ '^(schedule|landing|pull-request)/'
           and version = (select max(version) from ${schema}.events later where later.stream = e.stream)
           then 'latest'
         when type = any($3) and time > $2 then 'rate-limit'
       end as reason
       from ${schema}.events e where ${column} = any($1) order by position`;
    const rows = await database.source.transaction(async (manager) => {
      // When its statistics are out of date, PostgreSQL compiles this query, which takes far longer than running it.
      await manager.query('set local jit = off');
      return manager.query<Row[]>(sql, parameters);
    });
    return rows.map(({ reason, ...row }) => ({
      ...row,
      type: currentType(row.type),
      position: Number(row.position),
      time: row.time.toISOString(),
      stream: row.stream ?? undefined,
      version: row.version ?? undefined,
      neededAs: reason ?? (this.forAttention.has(Number(row.position)) ? 'attention' : undefined),
    }));
  }
}
