import { setTimeout as sleep } from 'node:timers/promises';
import { HttpClient } from './http-client.js';

/** The longest wait. An obstacle such as a missing worker comes and goes with no event, so the caller must look again. */
const MAX_WAIT_MS = 5000;
const RECONNECT_MS = 500;

/**
 * The position of the next event that matches, or nothing after a few seconds or on `signal`. It never fails: the caller's
 * next request reports a server that has gone.
 */
export async function nextEvent(
  { connection }: HttpClient,
  query: { type?: string; subject?: string; after?: number },
  signal?: AbortSignal,
): Promise<number | undefined> {
  const done = new AbortController();
  const stop = (): void => {
    done.abort();
  };
  const patience = setTimeout(stop, MAX_WAIT_MS);
  signal?.addEventListener('abort', stop, { signal: done.signal });
  try {
    if (signal?.aborted) return undefined;
    const events = new HttpClient({ ...connection, signal: done.signal }).events.follow(query);
    const next = await events.next().catch(() => undefined);
    if (next?.value) return next.value.position;
    await sleep(RECONNECT_MS, undefined, { signal: done.signal }).catch(() => undefined);
    return undefined;
  } finally {
    clearTimeout(patience);
    stop();
  }
}

/** The position of the latest event. Taken before a read, it lets `nextEvent` miss nothing that follows the read. */
export async function latestPosition({ events }: HttpClient): Promise<number> {
  return (await events.list({ order: 'desc', limit: 1 })).items[0]?.position ?? 0;
}
