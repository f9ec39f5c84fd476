import type { HooklineEvent } from '#contracts';
import type { EventStore } from '#engine/store';
import { ExecutionJob } from '../../../hooks/src/dispatcher/execution-job.js';
import { SessionJob } from '../../../sessions/src/dispatcher/session-job.js';
import type { Sessions } from '../../../sessions/src/dispatcher/sessions.js';
import type { SessionFact } from '../../../sessions/src/session-facts.js';
import { isExecutionStart } from '../execution.js';
import type { ExecutionFact } from '../execution.js';
import type { Job } from './job.js';

const PAGE_JOBS = 1000;

/** Loads the jobs of these streams, in the same order. A stream that does not exist is left out. */
export async function loadJobs(store: EventStore, streams: string[], sessions: Sessions): Promise<Job[]> {
  if (streams.length === 0) return [];
  const records = await store.readStreams<ExecutionFact | SessionFact>(...streams);
  const triggers = await store.byIds(
    records.flatMap((record) => (isExecutionStart(record) ? record.data.eventId : [])),
  );

  await sessions.budgets.open(
    store,
    records.flatMap(({ type, correlationid }) => (type === 'session:created' ? correlationid : [])),
  );

  const jobs = new Map<string | undefined, Job>();
  for (const record of records) {
    if (isExecutionStart(record)) {
      // There is none if the execution was pruned between the two reads.
      const trigger = triggers.get(record.data.eventId);
      if (trigger) jobs.set(record.stream, new ExecutionJob(record, trigger));
    } else if (record.type === 'session:created') {
      jobs.set(record.stream, new SessionJob(record));
    } else {
      jobs.get(record.stream)?.apply(record);
    }
  }
  return streams.flatMap((stream) => jobs.get(stream) ?? []);
}

/** Every job that has not ended, oldest first. */
export async function loadUnfinishedJobs(store: EventStore, sessions: Sessions): Promise<Job[]> {
  const open = await store.openStreams();
  const jobs: Job[] = [];
  for (let from = 0; from < open.length; from += PAGE_JOBS)
    jobs.push(...(await loadJobs(store, open.slice(from, from + PAGE_JOBS), sessions)));
  return jobs;
}

/** The orchestrator creates sessions; the dispatcher takes each over when it reads of it. */
export function jobsStartedBy(events: HooklineEvent[]): string[] {
  return events.flatMap(({ type, stream }) => (type === 'session:created' ? (stream ?? []) : []));
}
