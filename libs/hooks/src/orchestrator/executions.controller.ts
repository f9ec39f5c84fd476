import { Controller } from '@nestjs/common';
import type { Execution, ExecutionDetail, Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { offeredTo } from '../../../engine/src/http/rights.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Timeline } from '../../../history/src/api/views.js';
import { ControlExecution } from './executions.commands.js';
import { GetExecution, ListExecutions, ListHookNames } from './executions.queries.js';
import { GetTimeline } from './timeline.query.js';

@Controller()
export class ExecutionsController extends CqrsController {
  @Route('GET /v1/executions')
  list({ query }: Input<'GET /v1/executions'>): Promise<Page<Execution>> {
    return this.queries.execute(new ListExecutions(query));
  }

  @Route('GET /v1/hook-names')
  hookNames(): Promise<{ items: string[] }> {
    return this.queries.execute(new ListHookNames());
  }

  @Route('GET /v1/executions/:id')
  async get({ caller, id }: Input<'GET /v1/executions/:id'>): Promise<ExecutionDetail> {
    const execution = await this.queries.execute(new GetExecution(id));
    return offeredTo(caller, execution, (verb) => `POST /v1/executions/:id/${verb}`);
  }

  @Route('GET /v1/executions/:id/timeline')
  async timeline({ id }: Input<'GET /v1/executions/:id/timeline'>): Promise<Timeline> {
    return this.queries.execute(new GetTimeline(await this.queries.execute(new GetExecution(id))));
  }

  @Route('POST /v1/executions/:id/cancel')
  cancel({ caller, id }: Input<'POST /v1/executions/:id/cancel'>): Promise<Execution> {
    return this.commands.execute(new ControlExecution(caller, 'cancel', id));
  }

  @Route('POST /v1/executions/:id/retry')
  retry({ caller, id, body }: Input<'POST /v1/executions/:id/retry'>): Promise<Execution> {
    return this.commands.execute(new ControlExecution(caller, 'retry', id, body.latest));
  }
}
