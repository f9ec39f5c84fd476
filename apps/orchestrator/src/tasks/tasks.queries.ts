import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { HooklineError, streamName } from '#contracts';
import type { Chain, ChainDetail, Page, Task } from '#contracts';
import { findTask, foldBoard, tasksOf } from '#lifecycle';
import type { BoardFact } from '#lifecycle';
import { EventStore, READ_MODELS } from '#store';
import type { Caller } from '../access/caller.js';
import type { PageQuery } from '../reading/page.dto.js';
import { ReadModels, states } from '../reading/read-models.js';
import { TaskLocator } from './task-locator.js';
import type { ListTasksQuery } from './tasks.dto.js';

export class GetTask extends Query<Task> {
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
    private readonly store: EventStore,
    private readonly locator: TaskLocator,
  ) {}

  async execute({ caller, name }: GetTask): Promise<Task> {
    const history = await this.store.readStreams<BoardFact>(await this.locator.streamOf(name, caller));
    return findTask(foldBoard(history), name).task;
  }
}

export class GetChain extends Query<ChainDetail> {
  constructor(readonly id: string) {
    super();
  }
}

@QueryHandler(GetChain)
class GetChainHandler implements IQueryHandler<GetChain> {
  constructor(private readonly store: EventStore) {}

  async execute({ id }: GetChain): Promise<ChainDetail> {
    const board = foldBoard(await this.store.readStreams<BoardFact>(streamName('chain', id)));
    if (!board.chain)
      throw new HooklineError('not-found', `there is no chain ${id}; "hookline chain list" shows them`);
    return { ...board.chain, tasks: tasksOf(board) };
  }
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
    return states(
      await this.models.page(READ_MODELS.tasks, query, { chain_id: query.chain, status: query.status }),
    );
  }
}

export class ListChains extends Query<Page<Chain>> {
  constructor(readonly query: PageQuery) {
    super();
  }
}

@QueryHandler(ListChains)
class ListChainsHandler implements IQueryHandler<ListChains> {
  constructor(private readonly models: ReadModels) {}

  async execute({ query }: ListChains): Promise<Page<Chain>> {
    await this.models.catchUp();
    return states(await this.models.page(READ_MODELS.chains, query, {}));
  }
}

export const TASK_QUERIES = [GetTaskHandler, GetChainHandler, ListTasksHandler, ListChainsHandler];
