import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import type { Execution, Page, Timeline } from '#contracts';
import { timeline } from '#contracts/history-views';
import { execution } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { SteerExecution } from './executions.commands.js';
import { GetExecution, ListExecutions, ListExecutionsQuery } from './executions.queries.js';
import { GetTimeline } from './timeline.query.js';

@Controller('v1/executions')
export class ExecutionsController extends CqrsController {
  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(execution), 'List executions')
  list(@Query() query: ListExecutionsQuery): Promise<Page<Execution>> {
    return this.queries.execute(new ListExecutions(query));
  }

  @Get(':id')
  @Allow('any-token')
  @Answers(200, execution, 'Read an execution')
  get(@Param('id') id: string): Promise<Execution> {
    return this.queries.execute(new GetExecution(id));
  }

  @Get(':id/timeline')
  @Allow('any-token')
  @Answers(200, timeline, "Read each action's rendered input, and every attempt at it")
  async timeline(@Param('id') id: string): Promise<Timeline> {
    return this.queries.execute(new GetTimeline(await this.get(id)));
  }

  @Post(':id/cancel')
  @Allow('admin')
  @Answers(200, execution, 'Cancel an execution; a running action is stopped first')
  cancel(@Who() caller: Caller, @Param('id') id: string): Promise<Execution> {
    return this.commands.execute(new SteerExecution(caller, 'cancel', id));
  }

  @Post(':id/retry')
  @Allow('admin')
  @Answers(200, execution, 'Resume an execution at the action where it stopped')
  retry(@Who() caller: Caller, @Param('id') id: string): Promise<Execution> {
    return this.commands.execute(new SteerExecution(caller, 'retry', id));
  }
}
