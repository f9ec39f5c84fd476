import { WORKFLOW_STATUSES } from '#contracts';
import type { JsonObject, WorkflowStatus } from '#contracts';
import type { NewWorkflow } from '#lifecycle';
import { Data, Label, Name, OneOf, Text } from '../http/validation.js';
import { PageQuery } from '../reading/page.dto.js';

export class StartWorkflowBody implements NewWorkflow {
  @Name('required') template!: string;
  @Name('optional') id?: string;
  @Name('optional') requestId?: string;
  @Text('optional') input?: string;
  @Data() variables?: JsonObject;
}

export class SteerWorkflowBody {
  @Text('optional') reason?: string;
  @Label('optional') to?: string;
  @Label('optional') stage?: string;
}

export class ListWorkflowsQuery extends PageQuery {
  @OneOf('optional', WORKFLOW_STATUSES) status?: WorkflowStatus;
}
