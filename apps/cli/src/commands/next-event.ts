import { setTimeout as sleep } from 'node:timers/promises';
import { Hookline } from '#sdk';

/** An obstacle, such as a missing worker, comes and goes with no event, so a caller looks again after this long. */
const PATIENCE_MS = 5000;
const RECONNECT_MS = 500;

/**
 * The position of a subject's next event, or nothing after a few seconds or on `signal`. It never fails: the caller's
 * next request reports a server that has gone.
 */
export async function nextEvent(
  { connection }: Hookline,
  query: { subject?: string; after?: number },
  signal?: AbortSignal,
): Promise<number | undefined> {
  const done = new AbortController();
  const stop = (): void => {
    done.abort();
  };
  const patience = setTimeout(stop, PATIENCE_MS);
  signal?.addEventListener('abort', stop, { signal: done.signal });
  try {
    if (signal?.aborted) return undefined;
    const events = new Hookline({ ...connection, signal: done.signal }).events.follow(query);
    const next = await events.next().catch(() => undefined);
    if (next?.value) return next.value.position;
    await sleep(RECONNECT_MS, undefined, { signal: done.signal }).catch(() => undefined);
    return undefined;
  } finally {
    clearTimeout(patience);
    stop();
  }
}
