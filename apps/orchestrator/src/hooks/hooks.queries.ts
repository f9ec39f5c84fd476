import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { HooklineError, suggestion } from '#contracts';
import type { Action, Hook, HookSummary, JsonObject, Page } from '#contracts';
import { READ_MODELS } from '#store';
import type { HookRow } from '#store';
import type { PageQuery } from '../reading/page.dto.js';
import { ReadModels } from '../reading/read-models.js';

/** The hooks, present or removed, that have this name or id. */
export async function hooksNamed(models: ReadModels, nameOrId: string): Promise<HookRow[]> {
  const hooks = models.of(READ_MODELS.hooks);
  const rows = await hooks.findBy([{ key: nameOrId }, { name: nameOrId }]);
  if (rows.length > 0) return rows;
  const names = (await hooks.find({ select: { key: true, name: true }, where: { removed: false } })).map(
    ({ name }) => name,
  );
  throw new HooklineError('not-found', `there is no hook "${nameOrId}"${suggestion(nameOrId, names)}`);
}

/** Actions as a file would give them, with each type's own fields beside the common ones. */
export function flatActions(actions: Action[]): JsonObject[] {
  return actions.map(({ fields, repeatable: _, ...settings }) => ({ ...settings, ...fields }));
}

/** Of a row that is not `removed`, and so has its hook. */
function summaryOf({ state: { hook, executionCount, lastExecutedAt } }: HookRow): HookSummary {
  const { actions, ...rest } = hook as Hook;
  return { ...rest, actions: flatActions(actions), executionCount, lastExecutedAt };
}

export class ListHooks extends Query<Page<HookSummary>> {
  constructor(readonly query: PageQuery) {
    super();
  }
}

@QueryHandler(ListHooks)
class ListHooksHandler implements IQueryHandler<ListHooks> {
  constructor(private readonly models: ReadModels) {}

  async execute({ query }: ListHooks): Promise<Page<HookSummary>> {
    await this.models.catchUp();
    const { items, next } = await this.models.page(READ_MODELS.hooks, query, { removed: false });
    return { items: items.map(summaryOf), next };
  }
}

export class GetHook extends Query<HookSummary> {
  constructor(readonly nameOrId: string) {
    super();
  }
}

@QueryHandler(GetHook)
class GetHookHandler implements IQueryHandler<GetHook> {
  constructor(private readonly models: ReadModels) {}

  async execute({ nameOrId }: GetHook): Promise<HookSummary> {
    await this.models.catchUp();
    const [row, ...others] = (await hooksNamed(this.models, nameOrId)).filter(({ removed }) => !removed);
    if (!row) throw new HooklineError('not-found', `hook "${nameOrId}" is in no hooks file now`);
    if (others.length > 0)
      throw new HooklineError('ambiguous-id', `several hooks are named "${nameOrId}"; use an id`);
    return summaryOf(row);
  }
}

export const HOOK_QUERIES = [ListHooksHandler, GetHookHandler];
