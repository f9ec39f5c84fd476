import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { costOf, HOOK_POINTS, streamName } from '#contracts';
import type { AttachedHooks } from '#contracts';
import { READ_MODELS } from '#engine/store';
import { TaskWaits } from '../../../attention/src/orchestrator/task-waits.js';
import type { TaskState } from '../../../attention/src/orchestrator/task-waits.js';
import type { Page } from '../../../engine/src/api/views.js';
import { Streams } from '../../../engine/src/commands/streams.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { ReadModels, states } from '../../../engine/src/http/read-models.js';
import { containing, titleContaining } from '../../../engine/src/http/search.js';
import { flatActions } from '../../../hooks/src/orchestrator/hooks.queries.js';
import { allowedForChain, allowedForTask } from '../allowed.js';
import type { ListChainsQuery, ListTasksQuery } from '../api/routes.js';
import type { Chain, ChainDetail, Task, TaskDetail } from '../api/views.js';
import { findChain, findTask, isComplete, subjectOf, tasksOf, viewOf } from '../board.js';
import { Boards } from './boards.js';
import type { GuardRequest } from './boards.js';
import { Dependencies } from './dependencies.js';
import { TaskLocator } from './task-locator.js';

export class GetTask extends Query<TaskDetail> {
  constructor(
    readonly caller: Caller,
    readonly name: string,
  ) {
    super();
  }
}

/** One task or chain is read from its stream, which is never behind. */
@QueryHandler(GetTask)
class GetTaskHandler implements IQueryHandler<GetTask> {
  constructor(
    private readonly boards: Boards,
    private readonly locator: TaskLocator,
    private readonly waits: TaskWaits,
    private readonly dependencies: Dependencies,
  ) {}

  async execute({ caller, name }: GetTask): Promise<TaskDetail> {
    const found = await this.boards.read(await this.locator.streamOf(name, caller));
    const subject = subjectOf(findTask(found.board, name).task);
    const [{ board, requests, sessions, waitingFor }] = (await this.waits.read([subject])) as [TaskState];
    const { task, hooks, version } = findTask(board, subject);
    const start =
      task.status === 'todo' ? await this.dependencies.startContext(board, task) : { waitsFor: [] };
    const { usd, atLeast } = costOf(sessions);
    return {
      ...viewOf(task),
      version,
      allowed: allowedForTask(board, subject, start),
      hooks: byPoint('task', hooks),
      guarding: guarding(requests.get(subject)),
      waitingFor,
      sessions: sessions.map(({ prompt: _, context: __, ...session }) => session),
      cost: usd,
      costIsPartial: atLeast,
    };
  }
}

export class GetChain extends Query<ChainDetail> {
  constructor(readonly id: string) {
    super();
  }
}

@QueryHandler(GetChain)
class GetChainHandler implements IQueryHandler<GetChain> {
  constructor(
    private readonly boards: Boards,
    private readonly streams: Streams,
    private readonly dependencies: Dependencies,
  ) {}

  async execute({ id }: GetChain): Promise<ChainDetail> {
    const { board, requests } = await this.boards.read(streamName('chain', id));
    const [waitsFor, others] = await Promise.all([
      this.streams.waitsFor(board),
      this.dependencies.othersOf(board),
    ]);
    return {
      ...findChain(board, id),
      version: board.version,
      allowed: allowedForChain(board, id, { waitsFor, others }),
      hooks: byPoint('chain', board.hooks),
      guarding: guarding(requests.get(id) ?? [...requests.values()][0]),
      waitsFor,
      tasks: tasksOf(board).map(viewOf),
      takesTasks: !isComplete(board.chain),
    };
  }
}

function byPoint(kind: keyof typeof HOOK_POINTS, hooks: AttachedHooks): TaskDetail['hooks'] {
  return Object.fromEntries(
    Object.entries(HOOK_POINTS[kind]).flatMap(([point, type]) =>
      hooks[type] ? [[point, flatActions(hooks[type].actions)]] : [],
    ),
  );
}

function guarding(request: GuardRequest | undefined): TaskDetail['guarding'] {
  return request && { verb: request.data.guarding.move.verb, eventId: request.id };
}

export class ListTasks extends Query<Page<Task>> {
  constructor(readonly query: ListTasksQuery) {
    super();
  }
}

@QueryHandler(ListTasks)
class ListTasksHandler implements IQueryHandler<ListTasks> {
  constructor(private readonly models: ReadModels) {}

  async execute({ query }: ListTasks): Promise<Page<Task>> {
    await this.models.catchUp();
    const { chain, status, search } = query;
    const matches =
      search === undefined ? [{}] : [{ key: containing(search) }, { state: titleContaining(search) }];
    const filters = matches.map((match) => ({ chain_id: chain, status, ...match }));
    const { items, next } = states(await this.models.page(READ_MODELS.tasks, query, ...filters));
    return { items: items.map(viewOf), next };
  }
}

export class ListChains extends Query<Page<Chain>> {
  constructor(readonly query: ListChainsQuery) {
    super();
  }
}

@QueryHandler(ListChains)
class ListChainsHandler implements IQueryHandler<ListChains> {
  constructor(private readonly models: ReadModels) {}

  async execute({ query }: ListChains): Promise<Page<Chain>> {
    await this.models.catchUp();
    return states(
      await this.models.page(READ_MODELS.chains, query, {
        workflow_id: query.workflow,
        status: query.status,
      }),
    );
  }
}

export const TASK_QUERIES = [GetTaskHandler, GetChainHandler, ListTasksHandler, ListChainsHandler];
