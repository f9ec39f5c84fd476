import { Command, CommandHandler, QueryBus } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { streamName } from '#contracts';
import type { Execution } from '#contracts';
import type { Caller } from '../access/caller.js';
import { Reruns } from '../deciding/reruns.js';
import { Supervisor } from '../deciding/supervisor.js';
import { GetExecution } from './executions.queries.js';

export class SteerExecution extends Command<Execution> {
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

@CommandHandler(SteerExecution)
export class SteerExecutionHandler implements ICommandHandler<SteerExecution> {
  constructor(
    private readonly supervisor: Supervisor,
    private readonly reruns: Reruns,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, verb, id, latest }: SteerExecution): Promise<Execution> {
    const { executionId } = await this.queries.execute(new GetExecution(id));
    const steer = (): Promise<void> =>
      this.supervisor.steer(verb, streamName('execution', executionId), caller.user, latest);
    await (verb === 'retry' ? this.reruns.retry(executionId, steer, latest) : steer());
    return this.queries.execute(new GetExecution(id));
  }
}
