import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import { MIB, storedTypes, upcast } from '#contracts';
import type { Commit, Envelope, Fact, HooklineEvent, JsonObject, StreamKind } from '#contracts';
import { Appender } from './appender.js';
import type { Fence, Write, WriteResult } from './appender.js';
import type { Database } from './database.js';
import type { Leader } from './leadership.js';
import { conditionOf } from './event-filter.js';
import type { EventFilter } from './event-filter.js';
import { KnownEnds } from './known-ends.js';
import { Pruned } from './pruned.js';

interface EventRow {
  position: string;
  id: string;
  type: string;
  subject: string | null;
  time: string;
  correlation_id: string;
  stream: string | null;
  version: number | null;
  attributes: Omit<Envelope, 'id' | 'time' | 'correlationid'>;
  data: JsonObject;
}

type AnyFact = Fact<string, unknown>;

/** Subjects and times have no index, so a search by them looks only at this many recent events. */
const RECENT_EVENTS = 10_000;
/** PostgreSQL writes the time as an event has it, which is much cheaper than going through a `Date`. */
const COLUMNS = `position, id, type, subject, correlation_id, stream, version, attributes, data,
  to_char(time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') as time`;

const MATCHING_IDS = 10;

const PAGE_EVENTS = 500;
const SCAN_EVENTS = 2000;
const PAGE_BYTES = 16 * MIB;

/** `committed` is emitted after each commit that this process makes. */
export class EventStore extends EventEmitter<{ committed: [Commit] }> {
  readonly pruned: Pruned;
  readonly known?: KnownEnds;
  private readonly appender: Appender;
  private readonly events: string;
  private commits = 0;
  /** For each query that found nothing, the number of commits at the time. */
  private readonly emptyPolls = new LRUCache<string, number>({ max: 100 });

  constructor(readonly database: Database) {
    super();
    this.pruned = new Pruned(database);
    const known = (this.known = database.isEmbedded ? new KnownEnds() : undefined);
    this.appender = new Appender(database, (commit, stored) => {
      this.commits++;
      if (known) known.head = commit.through;
      for (const { stream, version = 0 } of stored) if (stream !== undefined) known?.note(stream, version);
      this.emit('committed', commit);
    });
    this.events = `${database.schema}.events`;
  }

  get isAppending(): boolean {
    return this.appender.flushing;
  }

  append(write: Write): Promise<WriteResult> {
    return this.appender.append(write);
  }

  appendAsLeader(writes: Write[], fence: Fence): Promise<void> {
    return this.appender.appendAsLeader(writes, fence);
  }

  /** A page has fewer than `limit` events when they are large. */
  async read(filter: EventFilter): Promise<{ events: HooklineEvent[]; more: boolean }> {
    const { descending, limit = PAGE_EVENTS } = filter;
    const parameters: unknown[] = [];
    const condition = conditionOf(filter, parameters);
    const order = `order by position ${descending ? 'desc' : 'asc'}`;
    const rows = await this.poll<EventRow & { bytes_so_far: string }>(
      `select ${COLUMNS}, bytes_so_far from (
         select *, sum(bytes) over (${order}) as bytes_so_far
         from (select * from ${this.events} where ${condition} ${order} limit ${limit}) as page
       ) as sized where bytes_so_far - bytes < ${PAGE_BYTES} ${order}`,
      parameters,
    );
    return {
      events: rows.map(eventOf),
      more: rows.length === limit || Number(rows.at(-1)?.bytes_so_far) >= PAGE_BYTES,
    };
  }

  /** All that a filter matches, oldest first. The next page is read while the caller works on one. */
  async *pages(filter: EventFilter): AsyncGenerator<HooklineEvent[], void> {
    const read = (after?: number): ReturnType<EventStore['read']> => {
      const page = this.read({ limit: SCAN_EVENTS, ...filter, after });
      // A failure is thrown where the page is awaited, which a caller that stops early never does.
      page.catch(() => undefined);
      return page;
    };
    for (let next: ReturnType<typeof read> | undefined = read(filter.after); next;) {
      const { events, more }: Awaited<typeof next> = await next;
      next = more ? read(events.at(-1)?.position) : undefined;
      if (events.length > 0) yield events;
    }
  }

  /** A clause on `type` must name its `storedTypes`. */
  async select<F extends AnyFact>(clauses: string, parameters: unknown[] = []): Promise<HooklineEvent<F>[]> {
    const sql = `select ${COLUMNS} from ${this.events} ${clauses}`;
    return (await this.database.rows<EventRow>(sql, parameters)).map(eventOf) as HooklineEvent<F>[];
  }

  count(filter: EventFilter): Promise<number> {
    const parameters: unknown[] = [];
    const condition = conditionOf(filter, parameters);
    return this.position(`select count(*) as position from ${this.events} where ${condition}`, parameters);
  }

  atPositions(positions: number[]): Promise<HooklineEvent[]> {
    return this.select('where position = any($1) order by position', [positions]);
  }

  readStreams<F extends AnyFact>(...streams: string[]): Promise<HooklineEvent<F>[]> {
    return this.select('where stream = any($1) order by position', [streams]);
  }

  async readStreamAfter<F extends AnyFact>(stream: string, version: number): Promise<HooklineEvent<F>[]> {
    if ((this.known?.versionOf(stream) ?? Infinity) <= version) return [];
    const rows = await this.poll<EventRow>(
      `select ${COLUMNS} from ${this.events} where stream = $1 and version > $2 order by version`,
      [stream, version],
    );
    return rows.map(eventOf) as HooklineEvent<F>[];
  }

  async lastInStream<F extends AnyFact>(stream: string): Promise<HooklineEvent<F> | undefined> {
    return (await this.select<F>('where stream = $1 order by version desc limit 1', [stream]))[0];
  }

  async streamsNotEndedBy(kind: StreamKind, type: string): Promise<string[]> {
    const rows = await this.database.rows<{ stream: string }>(
      `select stream from ${this.events} join (
         select stream, max(version) as version from ${this.events} where stream >= $1 and stream < $2 group by stream
       ) as latest using (stream, version) where type <> $3 order by position`,
      [`${kind}/`, `${kind}/\u{10FFFF}`, type],
    );
    return rows.map(({ stream }) => stream);
  }

  readDecided<F extends AnyFact>(type: F['type']): Promise<HooklineEvent<F>[]> {
    return this.select('where type = any($1) and stream is not null order by position', [
      storedTypes([type]),
    ]);
  }

  readDecidedSince<F extends AnyFact>(types: F['type'][], since: Date): Promise<HooklineEvent<F>[]> {
    return this.select('where type = any($1) and time >= $2 and stream is not null order by position', [
      storedTypes(types),
      since.toISOString(),
    ]);
  }

  /** Subjects come in the order of their first event. */
  readLatestOfSubjects<F extends AnyFact>(types: string[], through: number): Promise<HooklineEvent<F>[]> {
    return this.select(
      `join (
         select min(position) as first, max(position) as latest from ${this.events}
         where type = any($1) and position <= $2 and stream is not null group by subject
       ) as subjects on position = latest order by first`,
      [storedTypes(types), through],
    );
  }

  readSubject<F extends AnyFact>(stream: string, subject: string): Promise<HooklineEvent<F>[]> {
    return this.select('where stream = $1 and subject = $2 order by version', [stream, subject]);
  }

  async idsStartingWith(kind: 'event' | 'execution' | 'session', prefix: string): Promise<string[]> {
    const [column, head, only] =
      kind === 'event' ? ['id', '', 'true'] : ['stream', `${kind}/`, 'version = 1'];
    // A range can use the column's index, and gives no character of the prefix a meaning, as a pattern would.
    const rows = await this.database.rows<{ name: string }>(
      `select ${column} as name from ${this.events} where ${column} >= $1 and ${column} < $2 and ${only}
       order by 1 limit ${MATCHING_IDS}`,
      [head + prefix, `${head}${prefix}\u{10FFFF}`],
    );
    return rows.map(({ name }) => name.slice(head.length));
  }

  countDecided(type: string): Promise<number> {
    return this.position(
      `select count(*) as position from ${this.events} where type = any($1) and stream is not null`,
      [storedTypes([type])],
    );
  }

  async byIds(ids: string[]): Promise<Map<string, HooklineEvent>> {
    const events = await this.select<Fact>('where id = any($1)', [ids]);
    return new Map(events.map((event) => [event.id, event]));
  }

  descendants<F extends AnyFact>(correlationIds: string[], types: F['type'][]): Promise<HooklineEvent<F>[]> {
    return this.select('where correlation_id = any($1) and type = any($2) order by position', [
      correlationIds,
      storedTypes(types),
    ]);
  }

  openExecutions<F extends AnyFact>(subject: string): Promise<HooklineEvent<F>[]> {
    return this.select(
      `where version = 1 and subject = $1 and stream = any(array(
         select stream from ${this.database.schema}.open_streams where stream like 'execution/%'))`,
      [subject],
    );
  }

  async openStreams(openedBy = Number.MAX_SAFE_INTEGER): Promise<string[]> {
    const rows = await this.database.rows<{ stream: string }>(
      `select stream from ${this.database.schema}.open_streams where position <= $1 order by position`,
      [openedBy],
    );
    return rows.map(({ stream }) => stream);
  }

  openWork(subjects: string[]): Promise<HooklineEvent[]> {
    return this.select(
      `where position in (select position from ${this.database.schema}.open_streams) and subject = any($1) order by position`,
      [subjects],
    );
  }

  async hasOpenWork(subject: string): Promise<boolean> {
    const sql = `select from ${this.database.schema}.open_streams join ${this.events} using (position) where subject = $1 limit 1`;
    return (await this.database.rows(sql, [subject])).length > 0;
  }

  async workSince(time: Date, subjects: string[]): Promise<string[]> {
    const rows = await this.database.rows<{ stream: string }>(
      `select e.stream from ${this.database.schema}.open_streams join ${this.events} e using (position) where subject = any($2)
       union select stream from ${this.events}
       where position > (select max(position) - ${RECENT_EVENTS} from ${this.events})
         and time >= $1 and subject = any($2) and stream ~ '^(execution|session)/'`,
      [time.toISOString(), subjects],
    );
    return rows.map(({ stream }) => stream);
  }

  async head(): Promise<number> {
    return this.known?.head ?? this.position(`select max(position) as position from ${this.events}`);
  }

  checkpoint(consumer: Leader): Promise<number> {
    return this.position(`select position from ${this.database.schema}.consumers where name = $1`, [
      consumer,
    ]);
  }

  async isLed(role: Leader): Promise<boolean> {
    const sql = `select from ${this.database.schema}.consumers where name = $1 and expires_at > now()`;
    return (await this.database.rows(sql, [role])).length > 0;
  }

  /** No other process writes an embedded store, so an empty query stays empty until this process commits. */
  private async poll<Row>(sql: string, parameters: unknown[]): Promise<Row[]> {
    if (!this.database.isEmbedded) return this.database.rows(sql, parameters);
    const [key, commits] = [sql + JSON.stringify(parameters), this.commits];
    if (this.emptyPolls.get(key) === commits) return [];
    const rows = await this.database.rows<Row>(sql, parameters);
    if (rows.length === 0) this.emptyPolls.set(key, commits);
    return rows;
  }

  private async position(sql: string, parameters?: unknown[]): Promise<number> {
    const [row] = await this.database.rows<{ position: string | null }>(sql, parameters);
    return Number(row?.position ?? 0);
  }
}

function eventOf(row: EventRow): HooklineEvent {
  return upcast({
    id: row.id,
    type: row.type,
    subject: row.subject ?? undefined,
    time: row.time,
    position: Number(row.position),
    correlationid: row.correlation_id,
    ...row.attributes,
    stream: row.stream ?? undefined,
    streamversion: row.version ?? undefined,
    data: row.data,
  });
}
