import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { Between, In } from 'typeorm';
import { HooklineError, isUnfinished } from '#contracts';
import { EventStore, READ_MODELS } from '#engine/store';
import type { Execution, ExecutionDetail, Page } from '../../../engine/src/api/views.js';
import { onlyMatch } from '../../../engine/src/http/id-prefixes.js';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { equalAndContaining } from '../../../engine/src/http/search.js';
import type { ListExecutionsQuery } from '../api/execution-routes.js';
import { ExecutionViews } from './execution-views.js';
import { hooksNamed } from './hooks.queries.js';
import { Reruns } from './reruns.js';

const [FIRST_TIME, LAST_TIME] = ['1970-01-01', '9999-01-01'];

export class ListExecutions extends Query<Page<Execution>> {
  constructor(readonly query: ListExecutionsQuery) {
    super();
  }
}

@QueryHandler(ListExecutions)
class ListExecutionsHandler implements IQueryHandler<ListExecutions> {
  constructor(
    private readonly models: ReadModels,
    private readonly views: ExecutionViews,
  ) {}

  async execute({ query }: ListExecutions): Promise<Page<Execution>> {
    await this.models.catchUp();
    const { hook, status, subject, search, since, until } = query;
    const hook_id =
      hook === undefined ? undefined : In((await hooksNamed(this.models, hook)).map(({ key }) => key));
    const { items, next } = await this.models.page(READ_MODELS.executions, query, {
      hook_id,
      status: status && In(status.replace('skipped', 'skipped,debounced').split(',')),
      subject: equalAndContaining(subject, search),
      triggered_at:
        (since ?? until) === undefined
          ? undefined
          : Between(Date.parse(since ?? FIRST_TIME), Date.parse(until ?? LAST_TIME) - 1),
    });
    return { items: await this.views.of(items), next };
  }
}

export class GetExecution extends Query<ExecutionDetail> {
  constructor(readonly id: string) {
    super();
  }
}

@QueryHandler(GetExecution)
class GetExecutionHandler implements IQueryHandler<GetExecution> {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly views: ExecutionViews,
    private readonly reruns: Reruns,
  ) {}

  async execute({ id }: GetExecution): Promise<ExecutionDetail> {
    const key = onlyMatch(id, 'execution', await this.store.idsStartingWith('execution', id)) ?? id;
    await this.models.catchUp();
    const [execution] = await this.views.of(await this.models.of(READ_MODELS.executions).findBy({ key }));
    if (!execution)
      throw new HooklineError(
        'not-found',
        `there is no execution ${id}; "hookline executions list" shows them${await this.store.pruned.hint()}`,
      );
    if (isUnfinished(execution.status)) return { ...execution, allowed: ['cancel'] };
    return { ...execution, allowed: (await this.reruns.wouldRetry(key)) ? ['retry'] : [] };
  }
}

export class ListHookNames extends Query<{ items: string[] }> {}

@QueryHandler(ListHookNames)
class ListHookNamesHandler implements IQueryHandler<ListHookNames> {
  constructor(private readonly models: ReadModels) {}

  async execute(): Promise<{ items: string[] }> {
    await this.models.catchUp();
    return { items: (await this.models.distinct(READ_MODELS.hooks, 'name')).sort() };
  }
}

export const EXECUTION_QUERIES = [ListExecutionsHandler, GetExecutionHandler, ListHookNamesHandler];
