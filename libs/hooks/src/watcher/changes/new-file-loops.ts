import { LRUCache } from 'lru-cache';
import type { Cause } from '#contracts';

export interface Write {
  subject: string;
  /** In epoch milliseconds. */
  time: number;
  isNew: boolean;
}

/** An execution or a session. `to` is `Infinity` while it runs. */
export interface Run {
  subject?: string;
  from: number;
  to: number;
  cause: Cause;
}

/** `held` delays a write's event until a later call can decide. */
export type Attribution = Cause | 'held' | undefined;

interface NewFile {
  /** How many new files in a row led to this one, each written while the hook of the one before ran. */
  generation: number;
  /** The longest pause between the first generations: the pace that an unrelated program would keep. */
  gap: number;
}

/** A file's times come from a coarser clock, which runs a little behind. */
const TICK_MS = 20;
/** More files than this at once are a checkout or a build, unless a loop has grown to it. */
export const FEW = 50;
const SUSPECT_GENERATION = 3;
/** How many of the usual pauses must pass with no new file. */
const QUIET_GAPS = 1.5;

export function runningAt(time: number, runs: Run[]): Run[] {
  return runs.filter(({ from, to }) => from - TICK_MS <= time && time <= to);
}

/**
 * Tells a hook that makes a new watched file on each run from another program that writes one file after another.
 * Both give files that appear while the last one's hook runs. So such a file's event is held until the hooks have ended:
 * if files go on coming they are another program's, and if they stop they were the hook's.
 */
export class NewFileLoops {
  private readonly files = new LRUCache<string, NewFile>({ max: 5000, ttl: 3_600_000 });
  private readonly held = new Map<string, NewFile & { cause?: Cause }>();
  private lastWrite = 0;
  private lastActive = 0;

  get subjects(): string[] {
    return [...this.files.keys()];
  }

  /** `writes` are oldest first. The caller has passed every write up to `now`. */
  attribute(writes: Write[], runs: Run[], now: number): Map<string, Attribution> {
    const known = runs.filter(({ subject = '' }) => this.files.has(subject));
    for (const write of writes)
      if (!this.held.has(write.subject)) this.add(write, known, writes.length <= FEW);

    const chained = known.filter(({ subject = '' }) => this.files.get(subject)?.generation !== 0);
    this.lastActive = chained.reduce(
      (latest, { to }) => Math.max(latest, Math.min(to, now)),
      this.lastActive,
    );
    const quiet = now - Math.max(this.lastActive, this.lastWrite);
    return new Map(
      writes.map(({ subject }): [string, Attribution] => {
        const file = this.held.get(subject);
        if (!file) return [subject, undefined];
        if (file.cause && quiet <= QUIET_GAPS * file.gap) return [subject, 'held'];
        this.held.delete(subject);
        this.files.set(subject, file);
        return [subject, file.cause];
      }),
    );
  }

  private add({ subject, time }: Write, runs: Run[], isFew: boolean): void {
    const run = runningAt(time, runs).at(-1);
    const parent = this.files.get(run?.subject ?? '');
    const generation = parent ? parent.generation + 1 : 0;
    // Later pauses include the time for which a file was held.
    const pause = parent && generation <= SUSPECT_GENERATION ? time - this.lastWrite : 0;
    const file = { generation, gap: Math.max(parent?.gap ?? 0, pause) };
    this.lastWrite = Math.max(this.lastWrite, time);

    if (run && generation >= SUSPECT_GENERATION) {
      this.held.set(subject, { ...file, cause: run.cause });
      return;
    }
    // No suspected hook wrote this file, so another program is writing, and may have written the held files too.
    if (generation <= 1)
      for (const other of this.held.keys()) this.held.set(other, { generation: 0, gap: 0 });
    if (isFew || generation > 1) this.files.set(subject, file);
  }
}
