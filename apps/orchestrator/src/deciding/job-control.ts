import { Injectable } from '@nestjs/common';
import { DispatcherClient } from '#bus';
import { HooklineError } from '#contracts';
import type { WaitReason } from '#contracts';
import { Metrics } from '#service';

export const NO_DISPATCHER =
  'no dispatcher is answering, so no hook runs; start one with "hookline serve hook-dispatcher"';

/** Executions and running sessions are the dispatcher's, so the API asks it to change or explain them. */
@Injectable()
export class JobControl {
  constructor(
    private readonly dispatcher: DispatcherClient,
    metrics: Metrics,
  ) {
    // An autoscaler reads one address. Any orchestrator can answer it, where a standby dispatcher could not.
    metrics.gauges('queue', { demand: 'Actions and sessions that are waiting or running.' }, async () => {
      const { queues = [] } = (await dispatcher.ask('overview', {})) ?? {};
      return queues.map(({ queue, waiting, running }) => [queue, { demand: waiting + running }]);
    });
  }

  async send(
    verb: 'cancel' | 'retry' | 'release',
    job: string,
    user: string | undefined,
    latest?: boolean,
  ): Promise<void> {
    const answer = await this.dispatcher.ask(verb, { job, user, latest });
    if (!answer) throw new HooklineError('unavailable', NO_DISPATCHER);
    if (answer.refusal)
      throw new HooklineError(
        'transition-refused',
        `cannot ${verb} ${job.replace('/', ' ')}: ${answer.refusal}`,
      );
  }

  /** Cancels a job unless it has ended meanwhile. */
  async stop(job: string): Promise<void> {
    if (!(await this.dispatcher.ask('cancel', { job })))
      throw new HooklineError('unavailable', NO_DISPATCHER);
  }

  /** What to tell a person when no dispatcher is active. */
  async absence(): Promise<string | undefined> {
    return (await this.dispatcher.ask('explain', { jobs: [] })) ? undefined : NO_DISPATCHER;
  }

  /** Why each of these unfinished jobs is not running, by stream. */
  async waitReasons(jobs: string[]): Promise<Partial<Record<string, WaitReason>>> {
    if (jobs.length === 0) return {};
    return (
      (await this.dispatcher.ask('explain', { jobs })) ??
      Object.fromEntries(jobs.map((job) => [job, { code: 'no-dispatcher', text: NO_DISPATCHER }]))
    );
  }

  /** As `waitReasons`, in words alone. */
  async explain(jobs: string[]): Promise<Partial<Record<string, string>>> {
    return Object.fromEntries(
      Object.entries(await this.waitReasons(jobs)).map(([job, reason]) => [job, reason?.text]),
    );
  }
}
