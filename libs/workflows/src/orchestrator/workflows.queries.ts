import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { READ_MODELS } from '#engine/store';
import type { Page, TemplateSummary, Workflow, WorkflowDetail } from '../../../engine/src/api/views.js';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import type { ListWorkflowsQuery } from '../api/routes.js';
import { summariseWorkflow } from '../workflow.js';
import { WorkflowViews } from './workflow-views.js';

export class GetWorkflow extends Query<WorkflowDetail> {
  constructor(readonly id: string) {
    super();
  }
}

@QueryHandler(GetWorkflow)
class GetWorkflowHandler implements IQueryHandler<GetWorkflow> {
  constructor(private readonly views: WorkflowViews) {}

  execute({ id }: GetWorkflow): Promise<WorkflowDetail> {
    return this.views.of(id);
  }
}

export class ListWorkflows extends Query<Page<Workflow>> {
  constructor(readonly query: ListWorkflowsQuery) {
    super();
  }
}

@QueryHandler(ListWorkflows)
class ListWorkflowsHandler implements IQueryHandler<ListWorkflows> {
  constructor(private readonly models: ReadModels) {}

  async execute({ query }: ListWorkflows): Promise<Page<Workflow>> {
    await this.models.catchUp();
    const { items, next } = await this.models.page(READ_MODELS.workflows, query, { status: query.status });
    return { items: items.map(({ state }) => summariseWorkflow(state)), next };
  }
}

export class ListTemplates extends Query<TemplateSummary[]> {}

@QueryHandler(ListTemplates)
class ListTemplatesHandler implements IQueryHandler<ListTemplates> {
  constructor(private readonly definitions: CurrentDefinitions) {}

  async execute(): Promise<TemplateSummary[]> {
    const { templates } = await this.definitions.read();
    const items = [...templates.values()].map(({ stages, ...about }) => ({
      ...about,
      stages: stages.map(({ name }) => name),
    }));
    return items.sort((a, b) => a.name.localeCompare(b.name));
  }
}

export const WORKFLOW_QUERIES = [GetWorkflowHandler, ListWorkflowsHandler, ListTemplatesHandler];
