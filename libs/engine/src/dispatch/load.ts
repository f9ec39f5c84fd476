import type { Fact } from '#contracts';
import type { EventStore } from '#engine/store';
import type { Job, JobKind } from './job.js';

const PAGE_JOBS = 1000;

export async function loadJobs(store: EventStore, streams: string[], kinds: JobKind[]): Promise<Job[]> {
  const jobs = new Map<string, Job>();
  for (let from = 0; from < streams.length; from += PAGE_JOBS) {
    const records = await store.readStreams<Fact>(...streams.slice(from, from + PAGE_JOBS));
    for (const kind of kinds) for (const job of await kind.restore(records)) jobs.set(job.stream, job);
    for (const record of records)
      if (record.streamversion !== 1) jobs.get(record.stream ?? '')?.apply(record);
  }
  return streams.flatMap((stream) => jobs.get(stream) ?? []);
}
