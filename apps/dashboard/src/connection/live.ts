import { QueryClient, useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { Api } from './api.js';
import { Store } from './store.js';
import { followStream, onReconnect } from './stream.js';

const TICK_MS = 100;
const LEAST_REST_MS = 400;
/** After each request the dashboard waits this many times as long as the request took, to limit its load on the server. */
const REST_RATIO = 4;
/** The refresh interval without events, since workers and listeners connect and leave without one. */
const QUIET_MS = 5000;
const PAUSED_KEPT_MS = 3_600_000;

// The server may be on this machine, so it is asked even when the browser believes itself offline.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 60_000 },
    mutations: { networkMode: 'always' },
  },
});

interface RefreshOptions {
  restMs?: number;
  paused?: boolean;
}

const newsAt = new Store(0);
const askedAt = new WeakMap<object, number>();
queries.getQueryCache().subscribe((change) => {
  if (change.type === 'updated' && change.action.type === 'fetch') askedAt.set(change.query, Date.now());
});

export function useLive<Answer>(
  key: unknown[],
  ask: (api: Api) => Promise<Answer>,
  { restMs = LEAST_REST_MS, paused = false }: RefreshOptions = {},
): UseQueryResult<Answer> {
  return useQuery({
    queryKey: key,
    queryFn: ({ signal }) => ask(new Api(signal)),
    meta: { restMs, paused },
    // A paused list is as it was left when its reader comes back to it.
    ...(paused && { refetchOnMount: false, gcTime: PAUSED_KEPT_MS }),
  });
}

export function refreshNow(): Promise<void> {
  return queries.refetchQueries({ type: 'active', predicate: ({ meta }) => meta !== undefined });
}

export async function newsSince(since: number, deadline: number): Promise<void> {
  if (newsAt.get() >= since) return;
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const [timer, unfollow] = [
    setTimeout(resolve, deadline - Date.now()),
    newsAt.follow(resolve.bind(undefined, true)),
  ];
  await promise;
  clearTimeout(timer);
  unfollow();
}

onReconnect(
  () => void queries.refetchQueries({ type: 'active', predicate: ({ state }) => state.error !== null }),
);

export function keepLive(stopped: AbortSignal): void {
  void followStream(() => {
    newsAt.set(Date.now());
  }, stopped);
  const ticking = setInterval(() => {
    void queries.refetchQueries({
      type: 'active',
      fetchStatus: 'idle',
      predicate: (query) => {
        const { restMs, paused } = (query.meta ?? {}) as RefreshOptions;
        if (restMs === undefined || paused) return false;
        const asked = askedAt.get(query) ?? 0;
        const answered = Math.max(query.state.dataUpdatedAt, query.state.errorUpdatedAt);
        const rest = Math.max(restMs, REST_RATIO * (answered - asked), newsAt.get() < asked ? QUIET_MS : 0);
        return Date.now() - answered >= rest;
      },
    });
  }, TICK_MS);
  stopped.addEventListener('abort', () => {
    clearInterval(ticking);
  });
}
