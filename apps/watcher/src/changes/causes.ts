import { LRUCache } from 'lru-cache';
import type { Cause, HooklineEvent } from '#contracts';
import type { EventStore } from '#store';

export interface Write {
  subject: string;
  /** In epoch milliseconds. */
  time: number;
}

/** When an execution or a session was at work. */
interface Shift {
  subject?: string;
  from: number;
  to: number;
  cause: Cause;
}

/** A file's times come from a coarser clock, which runs a little behind. */
const TICK_MS = 20;
/** More files than this at once are a checkout or a build, not a loop. */
const FEW = 50;
const COINCIDENCES = 3;
const BEGINNINGS = ['action:claimed', 'session:started'];
const ENDING = /^(execution|session):(succeeded|completed|failed|timed-out|interrupted|cancelled)$/;

/** Finds the hook that wrote a file, which no file system tells. Without it the loop limit would never be reached. */
export class Causes {
  /** For each subject that changed lately: how many times in a row it did so while another's hook was at work. */
  private readonly recent = new LRUCache<string, number>({ max: FEW, ttl: 3_600_000 });

  constructor(private readonly store: EventStore) {}

  /**
   * A write is taken for the work of the hook that was running on that very subject. Two hooks may also write each
   * other's files, so a subject that keeps changing while another's hook runs is put down to that one.
   */
  async of(writes: Write[]): Promise<(Cause | undefined)[]> {
    if (writes.length === 0) return [];
    const isFew = writes.length <= FEW;
    const subjects = [...writes.map(({ subject }) => subject), ...(isFew ? this.recent.keys() : [])];
    const since = new Date(Math.min(...writes.map(({ time }) => time)));
    const shifts = shiftsIn(await this.store.readStreams(...(await this.store.workSince(since, subjects))));
    return writes.map(({ subject, time }) => {
      const atWork = shifts.filter(({ from, to }) => from - TICK_MS <= time && time <= to);
      const own = atWork.findLast((shift) => shift.subject === subject);
      if (!isFew) return own?.cause;
      const coincidences = atWork.length > 0 ? (this.recent.get(subject) ?? 0) + 1 : 0;
      this.recent.set(subject, coincidences);
      return (own ?? (coincidences >= COINCIDENCES ? atWork.at(-1) : undefined))?.cause;
    });
  }
}

function shiftsIn(records: HooklineEvent[]): Shift[] {
  const shifts = new Map<string | undefined, Shift>();
  for (const record of records) {
    const { stream, type, subject } = record;
    const [shift, time] = [shifts.get(stream), Date.parse(record.time)];
    if (BEGINNINGS.includes(type))
      shifts.set(stream, { subject, from: shift?.from ?? time, to: Infinity, cause: causeIn(record) });
    else if (shift && ENDING.test(type)) shift.to = time;
  }
  return [...shifts.values()];
}

/** The record of a claim has the cause of all that its holder does. */
function causeIn({ correlationid, causationid, executionid, chaindepth }: HooklineEvent): Cause {
  return { correlationid, causationid, executionid, chaindepth };
}

/** From the value of `HOOKLINE_CAUSE`, which starts with a stream's name. */
export async function causeNamed(store: EventStore, name: string | undefined): Promise<Cause | undefined> {
  const [stream] = /^(execution|session)\/[\w-]+/.exec(name ?? '') ?? [];
  return stream === undefined ? undefined : shiftsIn(await store.readStreams(stream))[0]?.cause;
}
