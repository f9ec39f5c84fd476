import { Command, CommandHandler, QueryBus } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { streamName } from '#contracts';
import type { Execution } from '../../../engine/src/api/views.js';
import { JobControl } from '../../../engine/src/commands/job-control.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { GetExecution } from './executions.queries.js';
import { Reruns } from './reruns.js';

export class ControlExecution extends Command<Execution> {
  constructor(
    readonly caller: Caller,
    readonly verb: 'cancel' | 'retry',
    readonly id: string,
    /** For a retry: use the hook's latest version. */
    readonly latest?: boolean,
  ) {
    super();
  }
}

@CommandHandler(ControlExecution)
export class ControlExecutionHandler implements ICommandHandler<ControlExecution> {
  constructor(
    private readonly jobs: JobControl,
    private readonly reruns: Reruns,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, verb, id, latest }: ControlExecution): Promise<Execution> {
    const { executionId } = await this.queries.execute(new GetExecution(id));
    const steer = (): Promise<void> =>
      this.jobs.send(verb, streamName('execution', executionId), caller.user, latest);
    await (verb === 'retry' ? this.reruns.retry(executionId, steer, latest) : steer());
    return this.queries.execute(new GetExecution(executionId));
  }
}
