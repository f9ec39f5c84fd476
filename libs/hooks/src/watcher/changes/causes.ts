import { LRUCache } from 'lru-cache';
import type { Cause, HooklineEvent } from '#contracts';
import type { EventStore } from '#engine/store';
import { FEW, NewFileLoops, runningAt } from './new-file-loops.js';
import type { Attribution, Run, Write } from './new-file-loops.js';

const COINCIDENCES = 3;
const BEGINNINGS = ['@action:claimed', 'session:started'];
const ENDING = /^(execution|session):(succeeded|completed|failed|timed-out|interrupted|cancelled)$/;

/** No file system says which hook wrote a file, and with no cause a loop would never reach its limit. */
export class FileChangeCauses {
  /** For each subject that changed lately: how many times in a row it did so while another's hook was at work. */
  private readonly recent = new LRUCache<string, number>({ max: FEW, ttl: 3_600_000 });
  private readonly newFiles = new NewFileLoops();

  constructor(private readonly store: EventStore) {}

  /**
   * Attributes each write to the hook that was running on the same subject. Two hooks may also write each other's
   * files, so a subject that keeps changing while another subject's hook runs is attributed to that hook.
   */
  async of(writes: Write[], settle: number): Promise<Attribution[]> {
    if (writes.length === 0) return [];
    const isFew = writes.length <= FEW;
    const subjects = [
      ...writes.map(({ subject }) => subject),
      ...(isFew ? this.recent.keys() : []),
      ...(writes.some(({ isNew }) => isNew) ? this.newFiles.subjects : []),
    ];
    const since = new Date(Math.min(...writes.map(({ time }) => time)));
    const runs = runsIn(await this.store.readStreams(...(await this.store.workSince(since, subjects))));
    const ownRun = ({ subject, time }: Write): Run | undefined =>
      runningAt(time, runs).findLast((run) => run.subject === subject);
    const created = writes.filter((write) => write.isNew && !ownRun(write));
    const ofCreated = this.newFiles.attribute(created, runs, Date.now() - settle);

    return writes.map((write) => {
      const { subject, time } = write;
      if (ofCreated.get(subject)) return ofCreated.get(subject);
      if (!isFew) return ownRun(write)?.cause;
      const running = runningAt(time, runs);
      const coincidences = running.length > 0 ? (this.recent.get(subject) ?? 0) + 1 : 0;
      this.recent.set(subject, coincidences);
      return (ownRun(write) ?? (coincidences >= COINCIDENCES ? running.at(-1) : undefined))?.cause;
    });
  }
}

function runsIn(records: HooklineEvent[]): Run[] {
  const runs = new Map<string | undefined, Run>();
  for (const record of records) {
    const { stream, type, subject } = record;
    const [run, time] = [runs.get(stream), Date.parse(record.time)];
    if (BEGINNINGS.includes(type))
      runs.set(stream, { subject, from: run?.from ?? time, to: Infinity, cause: causeIn(record) });
    else if (run && ENDING.test(type)) run.to = time;
  }
  return [...runs.values()];
}

function causeIn({ correlationid, causationid, executionid, chaindepth }: HooklineEvent): Cause {
  return { correlationid, causationid, executionid, chaindepth };
}

/** `name` is the value of `HOOKLINE_CAUSE`, which starts with a stream's name. */
export async function causeNamed(store: EventStore, name: string | undefined): Promise<Cause | undefined> {
  const [stream] = /^(execution|session)\/[\w-]+/.exec(name ?? '') ?? [];
  return stream === undefined ? undefined : runsIn(await store.readStreams(stream))[0]?.cause;
}
