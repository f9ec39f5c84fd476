import { isPublished, KIB, MIB } from '#contracts';
import type { Commit, Draft, Fact, HooklineEvent } from '#contracts';
import type { Receipt } from '../api/views.js';
import type { Database } from './database.js';
import type { StoreWatch } from './store-watch.js';

export interface Write {
  events: Draft<Fact<string, unknown>>[];
  /** With a stream, the events are stored all or none, and only if it is still at `version`. */
  stream?: { name: string; version: number; open?: boolean };
}

/** `undefined` is a conflict: the stream has moved on, or already holds one of these ids. */
export type WriteResult = Receipt[] | undefined;

export interface Fence {
  name: string;
  epoch: number;
  checkpoint?: number;
}

interface QueuedWrite {
  write: Write;
  rows: Row[];
  bytes: number;
  resolve: (result: WriteResult) => void;
  reject: (error: unknown) => void;
}

export interface Row {
  id: string;
  type: string;
  subject?: string;
  time: string;
  correlation_id: string;
  stream?: string;
  version?: number;
  open?: boolean;
  published: boolean;
  /** These two are JSON. PostgreSQL never reads them as `jsonb`, which cannot hold every string. */
  attributes: string;
  data: string;
}

/** In the order of the parameters of `append`. */
const COLUMNS = [
  'open',
  'id',
  'type',
  'subject',
  'time',
  'correlation_id',
  'stream',
  'version',
  'published',
] as const;

type Stored = { row: Row; event: Write['events'][number]; position: number };

export const BATCH_BYTES = 8 * MIB;
/** A commit with more published data than this is announced without its events. */
const ANNOUNCED_BYTES = 256 * KIB;

const BUSY_BATCH = 6;
const LINGER_MS = 3;

/** Gathers the appends that arrive during one commit into the next, which is what makes them cheap. */
export class Appender {
  private waiting: QueuedWrite[] = [];
  flushing = false;
  private lastBatch = 0;

  constructor(
    private readonly database: Pick<Database, 'rows' | 'schema'> & {
      watch: Pick<StoreWatch, 'identity' | 'checkSchema'>;
    },
    private readonly onCommit: (commit: Commit, stored: Pick<Row, 'stream' | 'version'>[]) => void,
  ) {}

  append(write: Write): Promise<WriteResult> {
    return new Promise((resolve, reject) => {
      const rows = rowsOf(write);
      this.waiting.push({ write, rows, bytes: bytesOf(rows), resolve, reject });
      if (this.flushing) return;
      this.flushing = true;
      void this.flush();
    });
  }

  /** Only the leader writes these streams, so a conflict is a fault. The writes and the checkpoint share one commit. */
  async appendAsLeader(writes: Write[], fence: Fence): Promise<void> {
    const results = await this.commit(
      writes.map((write) => ({ write, rows: rowsOf(write) })),
      fence,
    );
    const refused = writes[results.indexOf(undefined)];
    if (refused) throw new Error(`${refused.stream?.name} was written by another process`);
  }

  private async flush(): Promise<void> {
    while (this.waiting.length > 0) {
      await waitForBatch(this.lastBatch);
      const batch = this.takeBatch();
      this.lastBatch = batch.length;
      try {
        const results = await this.commit(batch);
        for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.flushing = false;
  }

  /** Writes to the same stream or with the same id go in separate statements, since a statement cannot see its own rows. */
  private takeBatch(): QueuedWrite[] {
    const batch: QueuedWrite[] = [];
    const taken = new Set<string>();
    let bytes = 0;
    this.waiting = this.waiting.filter((entry) => {
      const keys = entry.rows.map(({ id }) => `id ${id}`).concat(entry.write.stream?.name ?? []);
      const isTooLarge = batch.length > 0 && bytes + entry.bytes > BATCH_BYTES;
      if (isTooLarge || keys.some((key) => taken.has(key))) return true;
      for (const key of keys) taken.add(key);
      bytes += entry.bytes;
      batch.push(entry);
      return false;
    });
    return batch;
  }

  private async commit(writes: Pick<QueuedWrite, 'write' | 'rows'>[], fence?: Fence): Promise<WriteResult[]> {
    const drafts: (Omit<Stored, 'position'> & { write: number })[] = [];
    const ids = new Set<string>();
    for (const [write, { rows, write: given }] of writes.entries()) {
      for (const [index, row] of rows.entries()) {
        // An id that repeats within one write is stored once.
        if (!ids.has(row.id)) drafts.push({ row, event: given.events[index] as Draft, write });
        ids.add(row.id);
      }
    }
    const leftOut = await this.send(drafts, fence);

    const after = leftOut.get(0) ?? 0;
    const stored: Stored[] = [];
    const byId = new Map<string, { position: number | undefined; duplicate: boolean }>();
    for (const [index, { row, event }] of drafts.entries()) {
      const duplicate = leftOut.has(index + 1);
      if (!duplicate) stored.push({ row, event, position: after + stored.length + 1 });
      byId.set(row.id, { position: duplicate ? leftOut.get(index + 1) : after + stored.length, duplicate });
    }
    if (stored.length > 0)
      this.onCommit(
        commitOf(after, stored),
        stored.map(({ row }) => row),
      );

    return writes.map(({ rows }) => {
      const receipts: Receipt[] = [];
      for (const { id, type, stream } of rows) {
        const { position, duplicate = true } = byId.get(id) ?? {};
        if (position === undefined || (stream !== undefined && duplicate)) return undefined;
        receipts.push({ id, type, position, duplicate });
        byId.set(id, { position, duplicate: true });
      }
      return receipts;
    });
  }

  /** Returns the former head under 0. Each draft that was not stored is under its ordinal, with a duplicate's position. */
  private async send(
    drafts: { row: Row; write: number }[],
    fence?: Fence,
  ): Promise<Map<number, number | undefined>> {
    const { schema, watch } = this.database;
    const parameters = [
      drafts.map(({ write }) => write),
      ...COLUMNS.map((column) => drafts.map(({ row }) => row[column])),
      drafts.map(({ row }) => `${row.attributes}\n${row.data}`).join('\n'),
      ...[fence?.name, fence?.epoch, fence?.checkpoint, watch.identity],
    ];
    const answers = await this.database.rows<{ ordinal: string; at_position: string | null }>(
      `select * from ${schema}.append(${parameters.map((_, index) => `$${index + 1}`).join(', ')})`,
      parameters,
    );
    if (answers.length === 0) {
      await watch.checkSchema();
      throw new Error('the store was replaced during an append');
    }
    return new Map(
      answers.map(({ ordinal, at_position: at }) => [Number(ordinal), at === null ? undefined : Number(at)]),
    );
  }
}

function commitOf(after: number, stored: Stored[]): Commit {
  const published = stored.filter(({ row }) => row.published);
  const isSmall = bytesOf(published.map(({ row }) => row)) <= ANNOUNCED_BYTES;
  const events = isSmall
    ? published.map(({ row, event, position }) => ({
        ...event,
        position,
        stream: row.stream,
        streamversion: row.version,
      }))
    : undefined;
  return { after, through: after + stored.length, events: events as HooklineEvent[] | undefined };
}

function bytesOf(rows: Row[]): number {
  return rows.reduce((sum, row) => sum + Buffer.byteLength(row.data) + Buffer.byteLength(row.attributes), 0);
}

export function rowsOf({ events, stream }: Write): Row[] {
  return events.map(({ id, type, subject, time, correlationid, data, ...attributes }, index) => ({
    id,
    type,
    subject,
    time,
    correlation_id: correlationid,
    stream: stream?.name,
    version: stream && stream.version + index + 1,
    open: index === 0 ? stream?.open : undefined,
    published: isPublished(type),
    attributes: JSON.stringify(attributes),
    data: JSON.stringify(data),
  }));
}

/** A statement has a large fixed cost, so under load it pays to wait for more work. A lone write never waits. */
function waitForBatch(lastBatch: number): Promise<void> {
  return new Promise((resolve) =>
    lastBatch < BUSY_BATCH ? setImmediate(resolve) : setTimeout(resolve, LINGER_MS),
  );
}
