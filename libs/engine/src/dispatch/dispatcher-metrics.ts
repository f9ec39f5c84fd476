import { Injectable } from '@nestjs/common';
import { Metrics } from '#engine/service';
import { ExecutionJob } from '../../../hooks/src/dispatcher/execution-job.js';
import type { QueueStatus } from '../api/views.js';
import type { Job } from './job.js';

const QUEUE_GAUGES = {
  waiting: 'Actions and sessions that have yet to start.',
  running: 'Actions and sessions that a worker holds.',
  workers: 'Workers that serve the queue.',
} as const;

/** The dispatcher's metrics. A standby has no queues, and counts nothing. */
@Injectable()
export class DispatcherMetrics {
  private readonly delays;
  private readonly executions;
  private readonly sessions;

  constructor(private readonly metrics: Metrics) {
    this.delays = metrics.seconds(
      'start_delay',
      "From an event to the claim of its hook's first action.",
      [],
    );
    this.executions = metrics.counter('executions', 'Executions that have ended.', ['status']);
    this.sessions = metrics.counter('sessions', 'Agent sessions that have ended.', ['status']);
  }

  watchQueues(read: () => Promise<QueueStatus[]>): void {
    this.metrics.gauges('queue', QUEUE_GAUGES, async () =>
      (await read()).map((status) => [status.queue, status]),
    );
  }

  started(job: Job): void {
    if (job instanceof ExecutionJob) this.delays.observe((Date.now() - Date.parse(job.event.time)) / 1000);
  }

  ended(job: Job): void {
    (job instanceof ExecutionJob ? this.executions : this.sessions).inc({ status: job.status });
  }
}
