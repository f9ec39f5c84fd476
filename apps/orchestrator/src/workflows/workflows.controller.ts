import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { WORKFLOW_VERBS } from '#contracts';
import type { Committed, Page, TemplateSummary, Workflow, WorkflowDetail } from '#contracts';
import { committed, templateSummary, workflow, workflowDetail } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { verbOf } from '../http/validation.js';
import { pageFrom, PageQuery } from '../reading/page.dto.js';
import { StartWorkflow, SteerWorkflow } from './workflows.commands.js';
import { ListWorkflowsQuery, StartWorkflowBody, SteerWorkflowBody } from './workflows.dto.js';
import { GetWorkflow, ListTemplates, ListWorkflows } from './workflows.queries.js';

@Controller('v1')
export class WorkflowsController extends CqrsController {
  @Post('workflows')
  @Allow('any-token')
  @Answers(201, workflowDetail.extend(committed), 'Start a workflow from a template')
  start(@Who() caller: Caller, @Body() body: StartWorkflowBody): Promise<Committed<WorkflowDetail>> {
    return this.commands.execute(new StartWorkflow(caller, body));
  }

  @Get('workflows')
  @Allow('any-token')
  @Answers(200, pageOf(workflow), 'List workflows')
  list(@Query() query: ListWorkflowsQuery): Promise<Page<Workflow>> {
    return this.queries.execute(new ListWorkflows(query));
  }

  @Get('workflows/:id')
  @Allow('any-token')
  @Answers(200, workflowDetail, 'Read a workflow, with its stages and what it waits for')
  get(@Param('id') id: string): Promise<WorkflowDetail> {
    return this.queries.execute(new GetWorkflow(id));
  }

  @Post('workflows/:id/:verb')
  @Allow('any-token')
  @ApiParam({ name: 'verb', enum: WORKFLOW_VERBS })
  @Answers(
    200,
    workflowDetail.extend(committed),
    'Steer a workflow; approve, discard and resume need the admin token',
  )
  steer(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Param('verb') verb: string,
    @Body() body: SteerWorkflowBody,
  ): Promise<Committed<WorkflowDetail>> {
    return this.commands.execute(
      new SteerWorkflow(caller, id, verbOf('workflow', WORKFLOW_VERBS, verb), body),
    );
  }

  @Get('workflow-templates')
  @Allow('any-token')
  @Answers(200, pageOf(templateSummary), 'List the templates in force')
  async templates(@Query() query: PageQuery): Promise<Page<TemplateSummary>> {
    return pageFrom(await this.queries.execute(new ListTemplates()), query);
  }
}
