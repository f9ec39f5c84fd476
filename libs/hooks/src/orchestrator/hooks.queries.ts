import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { DEFINITIONS_STREAM, HooklineError, inDefinitionOrder, suggestion } from '#contracts';
import type { Action, DefinitionFact, JsonObject } from '#contracts';
import { EventStore, READ_MODELS } from '#engine/store';
import type { HookRow } from '#engine/store';
import type { PageQuery } from '../../../engine/src/api/query-parameters.js';
import type { HookChange, HookSummary, Page } from '../../../engine/src/api/views.js';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { changesOf } from '../changes.js';
import { exported } from '../registry.js';
import { nextTimes } from '../schedule.js';

const NEXT_TIMES = 5;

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

/** The row must not be `removed`, since only then does it have its hook. */
function summaryOf({ state }: HookRow): HookSummary {
  const { hook, switchedOff, ...record } = state as Required<HookRow['state']>;
  const { actions, written, enabled, ...rest } = hook;
  const isEnabled = enabled && !switchedOff;
  const times = hook.schedule && nextTimes(hook.schedule, Date.now(), isEnabled ? NEXT_TIMES : 0);
  return {
    ...rest,
    enabled: isEnabled,
    nextTimes: times?.map((time) => new Date(time).toISOString()),
    actions: flatActions(actions),
    definition: written,
    ...record,
  };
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
    const rows = await hooksNamed(this.models, nameOrId);
    const [row, ...others] = rows.filter(({ removed }) => !removed);
    if (!row) throw new HooklineError('not-found', `hook "${rows[0]?.name}" has been removed`);
    if (others.length > 0)
      throw new HooklineError('ambiguous-id', `several hooks are named "${nameOrId}"; use an id`);
    return summaryOf(row);
  }
}

export class ExportHooks extends Query<JsonObject[]> {}

@QueryHandler(ExportHooks)
class ExportHooksHandler implements IQueryHandler<ExportHooks> {
  constructor(private readonly models: ReadModels) {}

  async execute(): Promise<JsonObject[]> {
    await this.models.catchUp();
    const rows = await this.models.of(READ_MODELS.hooks).findBy({ removed: false });
    return rows
      .map(summaryOf)
      .sort(inDefinitionOrder)
      .map(({ definition, createdAt, modifiedAt, executionCount, lastExecutedAt, ...hook }) => ({
        ...exported({ ...hook, written: definition }),
        ...{ createdAt: Date.parse(createdAt), modifiedAt: Date.parse(modifiedAt), executionCount },
        lastExecutedAt: lastExecutedAt && Date.parse(lastExecutedAt),
      }));
  }
}

export class GetHookHistory extends Query<Page<HookChange>> {
  constructor(readonly nameOrId: string) {
    super();
  }
}

@QueryHandler(GetHookHistory)
class GetHookHistoryHandler implements IQueryHandler<GetHookHistory> {
  constructor(
    private readonly models: ReadModels,
    private readonly store: EventStore,
  ) {}

  async execute({ nameOrId }: GetHookHistory): Promise<Page<HookChange>> {
    await this.models.catchUp();
    const rows = await hooksNamed(this.models, nameOrId);
    // A name stands for removed hooks only while no hook has it.
    const present = rows.filter(({ removed }) => !removed);
    const facts = await this.store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
    const items = (present.length > 0 ? present : rows)
      .flatMap(({ key }) => changesOf(facts.filter(({ subject }) => subject === key)))
      .sort((a, b) => a.time.localeCompare(b.time));
    return { items, next: null };
  }
}

export const HOOK_QUERIES = [ListHooksHandler, GetHookHandler, ExportHooksHandler, GetHookHistoryHandler];
