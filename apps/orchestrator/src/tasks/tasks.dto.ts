import { TASK_STATUSES } from '#contracts';
import type { JsonObject, TaskStatus } from '#contracts';
import type { NewChain, NewTask } from '#lifecycle';
import { Data, Label, Name, OneOf, Text } from '../http/validation.js';
import { PageQuery } from '../reading/page.dto.js';

export class AddTaskBody implements NewTask {
  @Name('required') id!: string;
  @Name('optional') chainId?: string;
  @Label('optional') title?: string;
  @Text('optional') body?: string;
  @Label('optional') file?: string;
  @Data() metadata?: JsonObject;
  @OneOf('optional', ['backlog', 'todo']) status?: 'backlog' | 'todo';
}

export class TransitionBody {
  @Text('optional') reason?: string;
}

export class ListTasksQuery extends PageQuery {
  @Name('optional') chain?: string;
  @OneOf('optional', TASK_STATUSES) status?: TaskStatus;
}

export class AddChainBody implements NewChain {
  @Name('required') id!: string;
  @Label('optional') title?: string;
  @Name('optional') requestId?: string;
  @Data() metadata?: JsonObject;
}
