import { HooklineError, suggestion } from '#contracts';
import type { Action, JsonObject } from '#contracts';
import { ReadModels } from '#engine/http';
import type { HookSummary } from '../api/views.js';
import { HOOKS } from '../event-store/read-models.js';
import type { HookRow } from '../event-store/read-models.js';
import { nextTimes } from '../schedule.js';

const NEXT_TIMES = 5;

export async function hooksNamed(models: ReadModels, nameOrId: string): Promise<HookRow[]> {
  const hooks = models.of(HOOKS);
  const rows = await hooks.findBy([{ key: nameOrId }, { name: nameOrId }]);
  if (rows.length > 0) return rows;
  const names = (await hooks.find({ select: { key: true, name: true }, where: { removed: false } })).map(
    ({ name }) => name,
  );
  throw new HooklineError('not-found', `there is no hook "${nameOrId}"${suggestion(nameOrId, names)}`);
}

export function flatActions(actions: Action[]): JsonObject[] {
  return actions.map(({ fields, repeatable: _, ...settings }) => ({ ...settings, ...fields }));
}

/** The row must not be `removed`: a removed row has no hook. */
export function hookSummaryOf({ state }: HookRow): HookSummary {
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
