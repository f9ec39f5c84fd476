import prettyMs from 'pretty-ms';
import { guardQueue, isHandlerQueue } from '#contracts';
import type { DispatcherAnswer, QueueStatus, StuckJobs, WaitReason, WorkerStatus } from '#contracts';
import type { DispatcherState } from './commit-batcher.js';
import type { Dispatch } from './dispatch.js';
import type { ConnectedWorker, Job, NextAttempt } from './job.js';
import type { Workers } from './workers.js';

const MOST_LISTED = 20;

export function explain(state: DispatcherState, streams: string[]): DispatcherAnswer<'explain'> {
  const { dispatch } = state;
  return Object.fromEntries(
    streams.flatMap((stream) => {
      const job = dispatch.jobs.get(stream);
      const due = job?.nextAttempt();
      return job && due ? [[stream, waitReasonOf(state, job, due)]] : [];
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
  const queues = new Map(
    [...dispatch.kinds.flatMap(({ services }) => [...services.keys()]), ...served].map((queue) => [
      queue,
      empty(queue),
    ]),
  );
  const stuck = new Map<string, StuckJobs>();
  for (const job of dispatch.jobs.values()) {
    if (!job.isUnfinished || dispatch.plugins.some((plugin) => plugin.wantsNoWorker?.(job))) continue;
    const { queue } = job;
    const counts = queues.get(queue) ?? empty(queue);
    queues.set(queue, counts);
    const due = job.nextAttempt();
    counts[due ? 'waiting' : 'running']++;
    const obstacle = due && !due.isReportedElsewhere && obstacleTo(dispatch, job, due, workers);
    if (!obstacle) continue;
    const { text: reason, code } = obstacle;
    const service =
      code === 'no-worker' && due.unserved === undefined ? serviceOf(dispatch, queue) : undefined;
    stuck.set(reason, { queue, reason, service, count: (stuck.get(reason)?.count ?? 0) + 1 });
  }
  return {
    queues: [...queues.values()],
    workers: [...workers.present.values()]
      .sort((a, b) => a.worker.localeCompare(b.worker))
      .map((worker) => statusOf(worker, dispatch)),
    // The later entry wins, so one worker that has a program is enough.
    programs: Object.fromEntries(
      [...workers.present.values()]
        .flatMap(({ programs }) => Object.entries(programs))
        .sort(([, a], [, b]) => Number(a) - Number(b)),
    ),
    obstacles: [...stuck.values()],
  };
}

function statusOf({ worker, nonce, copy }: ConnectedWorker, { leases }: Dispatch): WorkerStatus {
  const [, service = worker, machine = '', pid = 0] = /^(.*)@(.*):(\d+)$/.exec(worker) ?? [];
  const running = [...leases.keys()]
    .filter(({ lease }) => lease?.nonce === nonce)
    .slice(0, MOST_LISTED)
    .map(({ stream, label, subject }) => ({ job: stream, label, subject }));
  return { service, machine, pid: Number(pid), remote: copy !== undefined, running };
}

function waitReasonOf({ dispatch, workers }: DispatcherState, job: Job, due: NextAttempt): WaitReason {
  const held = due.waitsFor ?? dispatch.heldBack(job);
  if (held) return held;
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
    obstacleTo(dispatch, job, due, workers) ?? {
      code: 'slot',
      text: `for a free ${due.queue} slot`,
    }
  );
}

function obstacleTo(
  dispatch: Dispatch,
  job: Job,
  { lacks, unserved, queue, needsSandbox }: NextAttempt,
  { present }: Workers,
): WaitReason | undefined {
  if (lacks !== undefined) return { code: 'setup', text: lacks };
  const onQueue = [...present.values()].filter(({ free }) => queue in free);
  const serving = onQueue.filter((worker) => dispatch.canRun(job, worker));
  const noSandbox = serving.every((worker) => worker.noSandbox) ? serving[0]?.noSandbox : undefined;
  if (needsSandbox && noSandbox !== undefined) return { code: 'setup', text: noSandbox };
  if (serving.length > 0) return undefined;
  const start = `start one with "hookline serve ${serviceOf(dispatch, queue)}"`;
  const text =
    unserved ??
    (onQueue.length > 0
      ? `only remote workers serve the ${queue} queue, and they lack your checkout or a program that this needs; ${start} in the workspace`
      : `no worker serves the ${queue} queue; ${start}`);
  return { code: 'no-worker', text };
}

function serviceOf({ kinds }: Dispatch, queue: string): string | undefined {
  const services = kinds.flatMap((kind) => [...kind.services]);
  return services.find(([served, service]) => queue === served || queue === guardQueue(service))?.[1];
}

function workersOn({ present }: Workers, queue: string): number {
  return [...present.values()].filter(({ free }) => queue in free).length;
}
