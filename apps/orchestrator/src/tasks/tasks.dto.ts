import { TASK_STATUSES } from '#contracts';
import type { JsonObject, TaskStatus } from '#contracts';
import type { NewChain, NewTask } from '#lifecycle';
import { Data, Label, Name, Names, OneOf, Text } from '../http/validation.js';
import { PageQuery } from '../reading/page.dto.js';

class TaskFields implements NewTask<JsonObject> {
  @Name('required') id!: string;
  @Name('optional') chainId?: string;
  @Label('optional') title?: string;
  @Text('optional') body?: string;
  @Label('optional') file?: string;
  @Data() metadata?: JsonObject;
  @Data() hooks?: JsonObject;
}

export class AddTaskBody extends TaskFields {
  @OneOf('optional', ['backlog', 'todo']) status?: 'backlog' | 'todo';
}

export class ImportTaskBody extends TaskFields {
  @OneOf('required', TASK_STATUSES) status!: TaskStatus;
}

export class TransitionBody {
  @Text('optional') reason?: string;
}

export class ListTasksQuery extends PageQuery {
  @Name('optional') chain?: string;
  @OneOf('optional', TASK_STATUSES) status?: TaskStatus;
}

export class AddChainBody implements NewChain<JsonObject> {
  @Name('required') id!: string;
  @Label('optional') title?: string;
  @Name('optional') requestId?: string;
  @Name('optional') workflowId?: string;
  @Names() dependsOn?: string[];
  @Data() metadata?: JsonObject;
  @Data() hooks?: JsonObject;
}

export class ListChainsQuery extends PageQuery {
  @Name('optional') workflow?: string;
  @OneOf('optional', TASK_STATUSES) status?: TaskStatus;
}
