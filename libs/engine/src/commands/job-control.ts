import { Injectable } from '@nestjs/common';
import { HooklineError } from '#contracts';
import type { DispatcherAnswer, DispatcherRequest, WaitReason } from '#contracts';
import { DispatcherClient } from '#engine/bus';
import { Metrics } from '#engine/service';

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
    await this.request(verb, { job, user, latest });
  }

  async request<Verb extends 'cancel' | 'retry' | 'release' | 'abandon' | 'ask' | 'answer'>(
    verb: Verb,
    request: DispatcherRequest<Verb>,
  ): Promise<DispatcherAnswer<Verb>> {
    const answer = await this.dispatcher.ask(verb, request);
    if (!answer) throw new HooklineError('unavailable', NO_DISPATCHER);
    if (!answer.refusal) return answer;
    const job = request.job.replace('/', ' ');
    throw new HooklineError(
      'transition-refused',
      `cannot ${verb}${verb === 'ask' ? ' in' : ''} ${job}: ${answer.refusal}`,
    );
  }

  /** A job that has already ended is not an error. */
  async stop(job: string, reason?: string): Promise<void> {
    if (!(await this.dispatcher.ask('cancel', { job, reason })))
      throw new HooklineError('unavailable', NO_DISPATCHER);
  }

  async absence(): Promise<string | undefined> {
    return (await this.dispatcher.ask('explain', { jobs: [] })) ? undefined : NO_DISPATCHER;
  }

  async waitReasons(jobs: string[]): Promise<Partial<Record<string, WaitReason>>> {
    if (jobs.length === 0) return {};
    return (
      (await this.dispatcher.ask('explain', { jobs })) ??
      Object.fromEntries(jobs.map((job) => [job, { code: 'no-dispatcher', text: NO_DISPATCHER }]))
    );
  }

  async explain(jobs: string[]): Promise<Partial<Record<string, string>>> {
    return Object.fromEntries(
      Object.entries(await this.waitReasons(jobs)).map(([job, reason]) => [job, reason?.text]),
    );
  }
}
