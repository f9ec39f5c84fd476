import prettyMs from 'pretty-ms';
import { ACTIONS } from '#actions';
import { guardQueue, isHandlerQueue, SESSION_QUEUE } from '#contracts';
import type { DispatcherAnswer, StuckJobs, WaitReason } from '#contracts';
import { SessionJob } from '../../../sessions/src/dispatcher/session-job.js';
import type { QueueStatus } from '../api/views.js';
import type { DispatcherState } from './commit-batcher.js';
import type { NextAttempt, Job } from './job.js';
import type { Workers } from './workers.js';

/** Why work is not running, in words for a person. */

const SERVICES = new Map([...ACTIONS.values()].map(({ type, service }) => [type, service])).set(
  SESSION_QUEUE,
  'agent-spawner',
);

const GUARD_SERVICES = new Map([...SERVICES.values()].map((service) => [guardQueue(service), service]));

export function explain(state: DispatcherState, streams: string[]): DispatcherAnswer<'explain'> {
  const { dispatch } = state;
  return Object.fromEntries(
    streams.flatMap((stream) => {
      const job = dispatch.jobs.get(stream);
      const due = job?.due(dispatch.definitions);
      return job && due ? [[stream, reasonFor(state, job, due)]] : [];
    }),
  );
}

export function overview({ dispatch, workers }: DispatcherState): DispatcherAnswer<'overview'> {
  const empty = (queue: string): QueueStatus => ({
    queue,
    workers: workersOn(workers, queue),
    waiting: 0,
    running: 0,
  });
  const served = [...workers.present.values()].flatMap(({ free }) =>
    Object.keys(free).filter(isHandlerQueue),
  );
  const queues = new Map([...SERVICES.keys(), ...served].map((queue) => [queue, empty(queue)]));
  const stuck = new Map<string, StuckJobs>();
  for (const job of dispatch.jobs.values()) {
    // A session that is parked or asks wants no worker, and nor does an action that waits for it.
    const isSuspended =
      job instanceof SessionJob
        ? job.isSuspended && job.status !== 'held'
        : !job.lease && dispatch.sessions.suspendedFor(job) !== undefined;
    if (!job.isUnfinished || isSuspended) continue;
    const queue = job.queueIn(dispatch.definitions);
    const counts = queues.get(queue) ?? empty(queue);
    queues.set(queue, counts);
    const due = job.due(dispatch.definitions);
    counts[due ? 'waiting' : 'running']++;
    // A held session is left out here, because status lists it among the things that need a person.
    const obstacle = due && job.status !== 'held' && obstacleTo(due, counts.workers);
    if (!obstacle) continue;
    const { text: reason, code } = obstacle;
    const service = code === 'no-worker' && due.unserved === undefined ? serviceOf(queue) : undefined;
    stuck.set(reason, { queue, reason, service, count: (stuck.get(reason)?.count ?? 0) + 1 });
  }
  return {
    queues: [...queues.values()],
    // The later entry wins, so one worker that has a program is enough.
    programs: Object.fromEntries(
      [...workers.present.values()]
        .flatMap(({ programs }) => Object.entries(programs))
        .sort(([, a], [, b]) => Number(a) - Number(b)),
    ),
    attention: [...stuck.values()].map(({ count, reason }) => `${count} waiting: ${reason}`),
    obstacles: [...stuck.values()],
  };
}

function reasonFor({ dispatch, workers }: DispatcherState, job: Job, due: NextAttempt): WaitReason {
  if (due.waitsFor) return due.waitsFor;
  const awaited = dispatch.sessions.suspendedFor(job);
  if (awaited) return { code: 'retry', text: `for session ${awaited.id}, which is ${awaited.status}` };
  const stopping = dispatch.staleWork.stoppingAhead(job);
  if (stopping) return { code: 'order', text: `for session ${stopping.id} to stop` };
  if (job.debounce && dispatch.debounces.isWaiting(job))
    return { code: 'debounce', text: `debounced until ${new Date(job.debounce.until).toISOString()}` };
  const ahead = dispatch.lanes.ahead(job);
  if (ahead) return { code: 'order', text: `behind ${ahead.label} (${ahead.stream.replace('/', ' ')})` };
  const rate = dispatch.rateLimits.waitOf(job);
  if (rate) {
    const next =
      rate.until === undefined ? '' : `, which next has room at ${new Date(rate.until).toISOString()}`;
    return {
      code: 'rate-limit',
      text: `for its hook's rate limit of ${rate.limit} per ${prettyMs(rate.per)}${next}`,
    };
  }
  if (dispatch.slots.isWaiting(job))
    return {
      code: 'slot',
      text: `for a free place under its hook's concurrency limit of ${job.slot?.limit}`,
    };
  if (due.notBefore !== undefined && due.notBefore > Date.now()) {
    const text = `its next attempt is due at ${new Date(due.notBefore).toISOString()} (${due.lastError})`;
    return { code: 'retry', text };
  }
  return (
    obstacleTo(due, workersOn(workers, due.queue)) ?? { code: 'slot', text: `for a free ${due.queue} slot` }
  );
}

/** Why a job cannot run until someone changes the configuration or starts a worker. */
function obstacleTo({ lacks, unserved, queue }: NextAttempt, workers: number): WaitReason | undefined {
  if (lacks !== undefined) return { code: 'setup', text: lacks };
  if (workers > 0) return undefined;
  const text =
    unserved ?? `no worker serves the ${queue} queue; start one with "hookline serve ${serviceOf(queue)}"`;
  return { code: 'no-worker', text };
}

function serviceOf(queue: string): string | undefined {
  return SERVICES.get(queue) ?? GUARD_SERVICES.get(queue);
}

function workersOn({ present }: Workers, queue: string): number {
  return [...present.values()].filter(({ free }) => queue in free).length;
}
