import { z } from 'zod';
import { jsonBytes, KIB, LIMITS, WORKFLOW_STATUSES, WORKFLOW_VERBS } from '#contracts';
import { data, ifVersion, label, name, OneOf, pageOf, PageQuery, withEvents } from '#engine/api';
import type { RouteTable } from '#engine/api';
import { templateSummary, workflow, workflowDetail } from './views.js';

const startWorkflowBody = z
  .strictObject({
    template: name,
    id: name.optional(),
    requestId: name.optional(),
    input: z.string().optional(),
    variables: data.optional(),
  })
  .meta({ id: 'StartWorkflowBody' });

const startPlanBody = z
  .strictObject({
    request: z
      .string()
      .trim()
      .min(1, 'must say what you want')
      .refine(
        (text) => jsonBytes(text) <= LIMITS.planRequestBytes,
        `is over the limit of ${LIMITS.planRequestBytes / KIB} KiB; commit the document, and name its path in a short request`,
      ),
    chainId: name.optional().describe("A new chain for the tasks. Default: from the request's first words."),
  })
  .meta({ id: 'StartPlanBody' });

const steerWorkflowBody = z
  .strictObject({
    reason: z.string().optional(),
    to: label.optional(),
    stage: label.optional(),
    ifVersion,
  })
  .meta({ id: 'SteerWorkflowBody' });

export class ListWorkflowsQuery extends PageQuery {
  @OneOf(WORKFLOW_STATUSES) status?: string;
}

export const WORKFLOW_ROUTES = {
  'POST /v1/workflows': {
    operation: 'Workflows.start',
    summary: 'Start a workflow from a template',
    allow: 'work-or-scoped',
    body: startWorkflowBody,
    status: 201,
    answer: withEvents(workflowDetail),
  },
  'POST /v1/plans': {
    operation: 'Workflows.plan',
    summary: 'Have a planner write the tasks for a request, in a workflow that asks before they start',
    allow: 'work-or-scoped',
    body: startPlanBody,
    status: 201,
    answer: withEvents(workflowDetail),
  },
  'GET /v1/workflows': {
    operation: 'Workflows.list',
    summary: 'List workflows',
    allow: 'any-token',
    query: ListWorkflowsQuery,
    answer: pageOf(workflow),
  },
  'GET /v1/workflows/:id': {
    operation: 'Workflows.get',
    summary: 'Read a workflow, with its stages and what it waits for',
    allow: 'any-token',
    answer: workflowDetail,
  },
  'POST /v1/workflows/:id/:verb': {
    operation: 'Workflows.steer',
    summary: 'Steer a workflow; a scoped token cannot approve, discard or resume it',
    allow: 'work-or-scoped',
    transitions: { of: 'workflow', verbs: WORKFLOW_VERBS },
    body: steerWorkflowBody,
    answer: withEvents(workflowDetail),
  },
  'GET /v1/workflow-templates': {
    operation: 'Workflows.templates',
    summary: 'List the templates in force',
    allow: 'any-token',
    query: PageQuery,
    answer: pageOf(templateSummary),
  },
} satisfies RouteTable;
