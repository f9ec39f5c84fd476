import type { UseQueryResult } from '@tanstack/react-query';
import { hasCode, inDefinitionOrder } from '#contracts';
import type { HookDetail, HookSummary } from '#hooks/api';
import { collect } from '#sdk/pages';
import { useLive } from '../connection/live.js';

export function useHooks(pace: { restMs: number }): UseQueryResult<HookSummary[]> {
  return useLive(
    ['hooks'],
    async (api) => (await collect(api.hooks.list)).items.sort(inDefinitionOrder),
    pace,
  );
}

export function useHook(id: string): UseQueryResult<HookDetail | null> {
  return useLive(['hook', id], ({ hooks }) =>
    hooks.get(id).catch((error: unknown) => {
      if (hasCode(error, 'not-found')) return null;
      throw error;
    }),
  );
}
