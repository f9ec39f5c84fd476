import { ACTIONS } from '#actions';
import { guardQueue, isHandlerQueue, SESSION_QUEUE } from '#contracts';
import type { DispatcherAnswer, QueueStatus } from '#contracts';
import type { Dispatch } from './dispatch.js';
import type { Due, Job } from './jobs/job.js';

/** Why work is not running, in words for a person. */

const SERVICES = new Map([...ACTIONS.values()].map(({ type, service }) => [type, service])).set(
  SESSION_QUEUE,
  'agent-spawner',
);

const GUARD_SERVICES = new Map([...SERVICES.values()].map((service) => [guardQueue(service), service]));

export function explain(dispatch: Dispatch, streams: string[]): DispatcherAnswer<'explain'> {
  return Object.fromEntries(
    streams.flatMap((stream) => {
      const job = dispatch.jobs.get(stream);
      const due = job?.due(dispatch.definitions);
      return job && due ? [[stream, reasonFor(dispatch, job, due)]] : [];
    }),
  );
}

export function overview(dispatch: Dispatch): DispatcherAnswer<'overview'> {
  const empty = (queue: string): QueueStatus => ({
    queue,
    workers: workersOn(dispatch, queue),
    waiting: 0,
    running: 0,
  });
  const served = [...dispatch.workers.values()].flatMap(({ queues }) => queues.filter(isHandlerQueue));
  const queues = new Map([...SERVICES.keys(), ...served].map((queue) => [queue, empty(queue)]));
  const stuck = new Map<string, number>();
  for (const job of dispatch.jobs.values()) {
    if (!job.isUnfinished) continue;
    const queue = job.queueIn(dispatch.definitions);
    const counts = queues.get(queue) ?? empty(queue);
    queues.set(queue, counts);
    const due = job.due(dispatch.definitions);
    counts[due ? 'waiting' : 'running']++;
    // A held session is a person's to release, and is listed as such.
    const obstacle = due && job.status !== 'held' && obstacleTo(due, counts.workers);
    if (obstacle) stuck.set(obstacle, (stuck.get(obstacle) ?? 0) + 1);
  }
  return {
    queues: [...queues.values()],
    // The later entry wins, so one worker that has a program is enough.
    programs: Object.fromEntries(
      [...dispatch.workers.values()]
        .flatMap(({ programs }) => Object.entries(programs))
        .sort(([, a], [, b]) => Number(a) - Number(b)),
    ),
    attention: [...stuck].map(([obstacle, count]) => `${count} waiting: ${obstacle}`),
  };
}

function reasonFor(dispatch: Dispatch, job: Job, due: Due): string {
  if (job.debounce && dispatch.debounces.isWaiting(job))
    return `debounced until ${new Date(job.debounce.until).toISOString()}`;
  const ahead = dispatch.lanes.ahead(job);
  if (ahead) return `behind ${ahead.label} (${ahead.stream.replace('/', ' ')})`;
  if (dispatch.slots.isWaiting(job))
    return `for a free place under its hook's concurrency limit of ${job.slot?.limit}`;
  if (due.notBefore !== undefined && due.notBefore > Date.now()) {
    return `its next attempt is due at ${new Date(due.notBefore).toISOString()} (${due.lastError})`;
  }
  return obstacleTo(due, workersOn(dispatch, due.queue)) ?? `for a free ${due.queue} slot`;
}

/** What will not pass by itself. */
function obstacleTo({ lacks, unserved, queue }: Due, workers: number): string | undefined {
  if (lacks !== undefined || workers > 0) return lacks;
  return (
    unserved ??
    `no worker serves the ${queue} queue; start one with "hookline serve ${SERVICES.get(queue) ?? GUARD_SERVICES.get(queue)}"`
  );
}

function workersOn({ workers }: Dispatch, queue: string): number {
  return [...workers.values()].filter(({ queues }) => queues.includes(queue)).length;
}
