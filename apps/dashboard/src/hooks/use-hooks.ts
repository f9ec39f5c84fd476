import type { UseQueryResult } from '@tanstack/react-query';
import { inDefinitionOrder } from '#contracts';
import type { HookSummary } from '#contracts';
import { collect } from '#sdk/pages';
import { useLive } from '../connection/live.js';

/** Every hook, in the order in which they run. */
export function useHooks(pace: { restMs: number }): UseQueryResult<HookSummary[]> {
  return useLive(
    ['hooks'],
    async (api) => (await collect(api.hooks.list)).items.sort(inDefinitionOrder),
    pace,
  );
}
