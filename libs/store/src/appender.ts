import { isPublished, MIB } from '#contracts';
import type { Draft, Fact, Receipt } from '#contracts';
import type { Database } from './database.js';
import { gather } from './gather.js';

export interface Write {
  events: Draft<Fact<string, unknown>>[];
  /** With a stream, the events are stored all or none, and only if it is still at `version`. */
  stream?: { name: string; version: number; open?: boolean };
}

/** `undefined` is a conflict: the stream has moved on, or already holds one of these ids. */
export type WriteResult = Receipt[] | undefined;

/** A leader's proof that it still leads, and the place that it has reached. */
export interface Fence {
  name: string;
  epoch: number;
  checkpoint?: number;
}

interface Waiting {
  write: Write;
  rows: Row[];
  resolve: (result: WriteResult) => void;
  reject: (error: unknown) => void;
}

type Row = ReturnType<typeof rowsOf>[number];

const BATCH_BYTES = 8 * MIB;

/** Gathers the appends that arrive during one commit into the next, which is what makes them cheap. */
export class Appender {
  private waiting: Waiting[] = [];
  private flushing = false;
  private lastBatch = 0;

  constructor(
    private readonly database: Database,
    private readonly onCommit: (published: boolean) => void,
  ) {}

  append(write: Write): Promise<WriteResult> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ write, rows: rowsOf(write), resolve, reject });
      if (this.flushing) return;
      this.flushing = true;
      void this.flush();
    });
  }

  /** A leader's writes and its checkpoint, in one commit. It alone writes these streams, so a conflict is a fault. */
  async appendAsLeader(writes: Write[], fence: Fence): Promise<void> {
    const results = await this.commit(writes.map(rowsOf), fence);
    const refused = writes[results.indexOf(undefined)];
    if (refused) throw new Error(`${refused.stream?.name} was written by another process`);
  }

  private async flush(): Promise<void> {
    while (this.waiting.length > 0) {
      await gather(this.lastBatch);
      const batch = this.takeBatch();
      this.lastBatch = batch.length;
      try {
        const results = await this.commit(batch.map(({ rows }) => rows));
        for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.flushing = false;
  }

  /** Rivals for one stream or id go in separate statements, since a statement cannot see its own rows. */
  private takeBatch(): Waiting[] {
    const batch: Waiting[] = [];
    const taken = new Set<string>();
    let bytes = 0;
    this.waiting = this.waiting.filter((entry) => {
      const keys = entry.rows.map(({ id }) => `id ${id}`).concat(entry.write.stream?.name ?? []);
      if (bytes > BATCH_BYTES || keys.some((key) => taken.has(key))) return true;
      for (const key of keys) taken.add(key);
      for (const { data } of entry.rows) bytes += data.length;
      batch.push(entry);
      return false;
    });
    return batch;
  }

  private async commit(writes: Row[][], fence?: Fence): Promise<WriteResult[]> {
    // An id that repeats within one write is stored once.
    const ordinals = new Map<string, number>();
    const rows = writes.flatMap((list, write) =>
      list.flatMap((row) =>
        ordinals.has(row.id) ? [] : { ...row, write, n: ordinals.set(row.id, ordinals.size).size - 1 },
      ),
    );
    const answers = await this.database.rows<{ ordinal: string; at_position: string; is_new: boolean }>(
      `select * from ${this.database.schema}.append($1::text::jsonb, $2, $3, $4)`,
      [JSON.stringify(rows), fence?.name ?? null, fence?.epoch ?? null, fence?.checkpoint ?? null],
    );
    const stored = answers.filter(({ is_new }) => is_new);
    if (stored.length > 0) this.onCommit(stored.some(({ ordinal }) => rows[Number(ordinal)]?.published));

    const byId = new Map(answers.map((answer) => [rows[Number(answer.ordinal)]?.id, answer]));
    return writes.map((list) => {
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

/** `attributes` and `data` travel as strings, so that `jsonb` never has to read what they hold. */
export function rowsOf({ events, stream }: Write): {
  id: string;
  type: string;
  stream?: string;
  published: boolean;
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
