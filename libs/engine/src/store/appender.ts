import { isPublished, KIB, MIB } from '#contracts';
import type { Commit, Draft, Fact, HooklineEvent } from '#contracts';
import type { Receipt } from '../api/views.js';
import type { Database } from './database.js';
import type { StoreWatch } from './store-watch.js';
import { waitForBatch } from './wait-for-batch.js';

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

type Row = ReturnType<typeof rowsOf>[number];

type AppendedRow = { ordinal: string; at_position: string; is_new: boolean };

export const BATCH_BYTES = 8 * MIB;
/** A commit with more published data than this is announced without its events. */
const ANNOUNCED_BYTES = 256 * KIB;

/** Gathers the appends that arrive during one commit into the next, which is what makes them cheap. */
export class Appender {
  private waiting: QueuedWrite[] = [];
  private flushing = false;
  private lastBatch = 0;

  constructor(
    private readonly database: Pick<Database, 'rows' | 'schema'> & {
      watch: Pick<StoreWatch, 'isSameStore' | 'checkSchema'>;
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
    const rows: (Row & { write: number; n: number })[] = [];
    const drafts: Write['events'] = [];
    const ids = new Set<string>();
    for (const [write, entry] of writes.entries()) {
      for (const [index, row] of entry.rows.entries()) {
        // An id that repeats within one write is stored once.
        if (ids.has(row.id)) continue;
        ids.add(row.id);
        rows.push(Object.assign(row, { write, n: rows.length }));
        drafts.push(entry.write.events[index] as Draft);
      }
    }
    const { schema, watch } = this.database;
    const answers = await this.database.rows<AppendedRow>(
      `select * from ${schema}.append($1::text::jsonb, $2, $3, $4) where ${watch.isSameStore}`,
      [JSON.stringify(rows), fence?.name ?? null, fence?.epoch ?? null, fence?.checkpoint ?? null],
    );
    // No answer means a conflict, or another store.
    if (rows.length > 0 && answers.length === 0) await watch.checkSchema();
    const stored = answers.filter(({ is_new }) => is_new);
    if (stored.length > 0)
      this.onCommit(
        commitOf(stored, rows, drafts),
        stored.map(({ ordinal }) => rows[Number(ordinal)] as Row),
      );

    const byId = new Map(answers.map((answer) => [rows[Number(answer.ordinal)]?.id, answer]));
    return writes.map(({ rows: list }) => {
      const receipts: Receipt[] = [];
      for (const { id, type, stream } of list) {
        const answer = byId.get(id);
        if (!answer || (stream !== undefined && !answer.is_new)) return undefined;
        receipts.push({ id, type, position: Number(answer.at_position), duplicate: !answer.is_new });
        answer.is_new = false;
      }
      return receipts;
    });
  }
}

function commitOf(stored: AppendedRow[], rows: Row[], drafts: Write['events']): Commit {
  const events: HooklineEvent[] = [];
  let [through, bytes] = [0, 0];
  for (const { ordinal, at_position } of stored) {
    const [row, position] = [rows[Number(ordinal)] as Row, Number(at_position)];
    through = Math.max(through, position);
    if (!row.published) continue;
    bytes += bytesOf([row]);
    events.push({
      ...(drafts[Number(ordinal)] as Draft),
      position,
      stream: row.stream,
      streamversion: row.version,
    });
  }
  events.sort((a, b) => a.position - b.position);
  // Positions have no gaps, so one commit's are consecutive.
  return { after: through - stored.length, through, events: bytes > ANNOUNCED_BYTES ? undefined : events };
}

function bytesOf(rows: Row[]): number {
  return rows.reduce((sum, row) => sum + Buffer.byteLength(row.data) + Buffer.byteLength(row.attributes), 0);
}

/** `attributes` and `data` travel as strings, so that `jsonb` never has to read what they hold. */
export function rowsOf({ events, stream }: Write): {
  id: string;
  type: string;
  stream?: string;
  version?: number;
  published: boolean;
  attributes: string;
  data: string;
}[] {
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
