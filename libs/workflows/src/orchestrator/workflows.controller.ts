import { Controller } from '@nestjs/common';
import type {
  Committed,
  Page,
  TemplateSummary,
  Workflow,
  WorkflowDetail,
} from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { pageFrom } from '../../../engine/src/http/page.dto.js';
import { offeredTo } from '../../../engine/src/http/rights.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import { StartWorkflow, ControlWorkflow } from './workflows.commands.js';
import { GetWorkflow, ListTemplates, ListWorkflows } from './workflows.queries.js';

@Controller()
export class WorkflowsController extends CqrsController {
  @Route('POST /v1/workflows')
  start({ caller, body }: Input<'POST /v1/workflows'>): Promise<Committed<WorkflowDetail>> {
    return this.commands.execute(new StartWorkflow(caller, body));
  }

  @Route('GET /v1/workflows')
  list({ query }: Input<'GET /v1/workflows'>): Promise<Page<Workflow>> {
    return this.queries.execute(new ListWorkflows(query));
  }

  @Route('GET /v1/workflows/:id')
  async get({ caller, id }: Input<'GET /v1/workflows/:id'>): Promise<WorkflowDetail> {
    const workflow = await this.queries.execute(new GetWorkflow(id));
    return offeredTo(caller, workflow, () => 'POST /v1/workflows/:id/:verb');
  }

  @Route('POST /v1/workflows/:id/:verb')
  steer({
    caller,
    id,
    verb,
    body,
  }: Input<'POST /v1/workflows/:id/:verb'>): Promise<Committed<WorkflowDetail>> {
    return this.commands.execute(new ControlWorkflow(caller, id, verb, body));
  }

  @Route('GET /v1/workflow-templates')
  async templates({ query }: Input<'GET /v1/workflow-templates'>): Promise<Page<TemplateSummary>> {
    return pageFrom(await this.queries.execute(new ListTemplates()), query);
  }
}
