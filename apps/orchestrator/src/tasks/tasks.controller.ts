import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { TASK_VERBS, taskSubject } from '#contracts';
import type { Committed, Page, Task, TaskDetail } from '#contracts';
import { committed, task, taskDetail } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf } from '../http/openapi.js';
import { verbOf } from '../http/validation.js';
import { AddTask, TransitionTask } from './tasks.commands.js';
import { AddTaskBody, ImportTaskBody, ListTasksQuery, TransitionBody } from './tasks.dto.js';
import { GetTask, ListTasks } from './tasks.queries.js';

const transitioned = task.partial().extend(committed);

@Controller('v1/tasks')
export class TasksController extends CqrsController {
  @Post()
  @Allow('any-token')
  @Answers(201, task.extend(committed), 'Add a task, and its chain if that is new')
  add(@Who() caller: Caller, @Body() body: AddTaskBody): Promise<Committed<Partial<Task>>> {
    return this.commands.execute(new AddTask(caller, body));
  }

  @Post('import')
  @Allow('admin')
  @Answers(201, task.extend(committed), 'Add a task in any status, and fire no hook')
  import(@Who() caller: Caller, @Body() body: ImportTaskBody): Promise<Committed<Partial<Task>>> {
    return this.commands.execute(new AddTask(caller, body, true));
  }

  @Get()
  @Allow('any-token')
  @Answers(200, pageOf(task), 'List tasks')
  list(@Query() query: ListTasksQuery): Promise<Page<Task>> {
    return this.queries.execute(new ListTasks(query));
  }

  @Get(':id')
  @Allow('any-token')
  @Answers(200, taskDetail, 'Read a task')
  get(@Who() caller: Caller, @Param('id') id: string): Promise<TaskDetail> {
    return this.queries.execute(new GetTask(caller, id));
  }

  @Get(':chain/:id')
  @Allow('any-token')
  @Answers(200, taskDetail, "Read a chain's task")
  getInChain(
    @Who() caller: Caller,
    @Param('chain') chain: string,
    @Param('id') id: string,
  ): Promise<TaskDetail> {
    return this.get(caller, taskSubject(id, chain));
  }

  @Post(':id/:verb')
  @Allow('any-token')
  @ApiParam({ name: 'verb', enum: TASK_VERBS })
  @Answers(200, transitioned, 'Transition a task; the answer waits for its guards')
  transition(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Param('verb') verb: string,
    @Body() { reason }: TransitionBody,
  ): Promise<Committed<Partial<Task>>> {
    return this.commands.execute(new TransitionTask(caller, id, verbOf('task', TASK_VERBS, verb), reason));
  }

  @Post(':chain/:id/:verb')
  @Allow('any-token')
  @ApiParam({ name: 'verb', enum: TASK_VERBS })
  @Answers(200, transitioned, "Transition a chain's task; the id `next` does nothing when no task is left")
  transitionInChain(
    @Who() caller: Caller,
    @Param('chain') chain: string,
    @Param('id') id: string,
    @Param('verb') verb: string,
    @Body() body: TransitionBody,
  ): Promise<Committed<Partial<Task>>> {
    return this.transition(caller, taskSubject(id, chain), verb, body);
  }
}
