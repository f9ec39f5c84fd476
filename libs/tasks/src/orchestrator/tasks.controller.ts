import { Controller } from '@nestjs/common';
import { taskSubject } from '#contracts';
import type { Committed, Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { offeredTo } from '../../../engine/src/http/rights.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { Task, TaskDetail } from '../api/views.js';
import { AddTask, EditTask, TransitionTask } from './tasks.commands.js';
import { GetTask, ListTasks } from './tasks.queries.js';

@Controller()
export class TasksController extends CqrsController {
  @Route('POST /v1/tasks')
  add({ caller, body }: Input<'POST /v1/tasks'>): Promise<Committed<Task>> {
    return this.commands.execute(new AddTask(caller, body)) as Promise<Committed<Task>>;
  }

  @Route('POST /v1/tasks/import')
  import({ caller, body }: Input<'POST /v1/tasks/import'>): Promise<Committed<Task>> {
    return this.commands.execute(new AddTask(caller, body, true)) as Promise<Committed<Task>>;
  }

  @Route('GET /v1/tasks')
  list({ query }: Input<'GET /v1/tasks'>): Promise<Page<Task>> {
    return this.queries.execute(new ListTasks(query));
  }

  @Route('GET /v1/tasks/:id')
  async get({ caller, id }: Input<'GET /v1/tasks/:id'>): Promise<TaskDetail> {
    const task = await this.queries.execute(new GetTask(caller, id));
    return offeredTo(caller, task, () => 'POST /v1/tasks/:id/:verb');
  }

  @Route('GET /v1/tasks/:chain/:id')
  async getInChain({ caller, chain, id }: Input<'GET /v1/tasks/:chain/:id'>): Promise<TaskDetail> {
    const task = await this.queries.execute(new GetTask(caller, taskSubject(id, chain)));
    return offeredTo(caller, task, () => 'POST /v1/tasks/:chain/:id/:verb');
  }

  @Route('PATCH /v1/tasks/:id')
  edit({ caller, id, body }: Input<'PATCH /v1/tasks/:id'>): Promise<Committed<Task>> {
    return this.commands.execute(new EditTask(caller, id, body));
  }

  @Route('PATCH /v1/tasks/:chain/:id')
  editInChain({ caller, chain, id, body }: Input<'PATCH /v1/tasks/:chain/:id'>): Promise<Committed<Task>> {
    return this.commands.execute(new EditTask(caller, taskSubject(id, chain), body));
  }

  @Route('POST /v1/tasks/:id/:verb')
  transition({
    caller,
    id,
    verb,
    body,
  }: Input<'POST /v1/tasks/:id/:verb'>): Promise<Committed<Partial<Task>>> {
    return this.commands.execute(new TransitionTask(caller, id, verb, body));
  }

  @Route('POST /v1/tasks/:chain/:id/:verb')
  transitionInChain({
    caller,
    chain,
    id,
    verb,
    body,
  }: Input<'POST /v1/tasks/:chain/:id/:verb'>): Promise<Committed<Partial<Task>>> {
    return this.commands.execute(new TransitionTask(caller, taskSubject(id, chain), verb, body));
  }
}
