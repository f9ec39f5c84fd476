import { DEFINITIONS_STREAM } from '#contracts';
import type { DefinitionFact, Fact, Hook } from '#contracts';
import { isExecutionStart } from '#engine';
import type { ExecutionEnd, ExecutionStart } from '#engine';
import { existingRow, readModel } from '#engine/store';
import type { Row } from '#engine/store';

export type HookRow = Row<{
  hook?: Hook;
  version?: number;
  createdAt?: string;
  modifiedAt?: string;
  switchedOff?: boolean;
  executionCount: number;
  lastExecutedAt?: string;
}> & {
  name: string;
  removed: boolean;
};

const RUN_ENDINGS = [
  'execution:succeeded',
  'execution:failed',
  'execution:timed-out',
  'execution:interrupted',
] as const;

type HookFact =
  | Extract<DefinitionFact, { data: { hook: object } | { hookId: string } }>
  | Fact<(typeof RUN_ENDINGS)[number], ExecutionEnd>
  | ExecutionStart;

/**
 * A removed hook keeps its row, so that its executions can be found by name and its count survives if it is defined
 * again. The hook of a task, chain or stage gets such a row when it first runs.
 */
export const HOOKS = readModel<HookRow, HookFact>({
  name: 'hooks',
  columns: { name: 'text', removed: 'boolean' },
  seed: (table, schema) => `insert into ${table} (key, position, name, removed, state)
    select id, position, name, true, json_strip_nulls(json_build_object('executionCount', succeeded,
      'lastExecutedAt', to_char(last_ended at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')))::text
    from ${schema}.pruned_hooks`,
  keyOf: (event) => {
    if (event.stream === DEFINITIONS_STREAM) return event.subject;
    if (isExecutionStart(event)) return event.data.carried && event.data.hookId;
    return RUN_ENDINGS.some((type) => type === event.type) ? (event.data as ExecutionEnd).hookId : undefined;
  },
  startsRow: () => false,
  evolve: (row, event) => {
    const { type, time } = event;
    if (type === 'hook:removed') return { removed: true };
    if (type === 'hook:defined') {
      const { hook, version } = event.data;
      const old = row?.state ?? { executionCount: 0 };
      const times = {
        createdAt: old.createdAt ?? time,
        modifiedAt: old.version === version ? old.modifiedAt : time,
      };
      const switchedOff = hook.file !== undefined && old.switchedOff;
      return { state: { ...old, ...times, hook, version, switchedOff }, name: hook.name, removed: false };
    }
    if (isExecutionStart(event))
      return row ?? { state: { executionCount: 0 }, name: event.data.hookName, removed: true };
    const { state } = existingRow(row, event);
    if (type === 'hook:disabled' || type === 'hook:enabled')
      return { state: { ...state, switchedOff: type === 'hook:disabled' } };
    const executionCount = state.executionCount + Number(type === 'execution:succeeded');
    // A rebuilt row starts with the time of its pruned executions, which may be later.
    const { lastExecutedAt: last = time } = state;
    return { state: { ...state, executionCount, lastExecutedAt: last > time ? last : time } };
  },
});
