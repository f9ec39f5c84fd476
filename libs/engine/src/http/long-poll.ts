import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus, Signal } from '#engine/bus';

/** How long a poll waits. It is short enough to renew a lease and not to delay a shutdown. */
const MAX_WAIT_MS = 2000;
/** Under load, signals come faster than it pays to look. */
const GATHER_MS = 10;

/** Calls `look` at once and again on each signal, until it finds something or the wait ends. */
export async function longPoll<Found>(
  bus: Bus,
  signal: Signal,
  look: () => Promise<Found | undefined>,
  hasHungUp?: () => boolean,
): Promise<Found | undefined> {
  const deadline = Date.now() + MAX_WAIT_MS;
  let stirred = new AbortController();
  const stop = bus.onSignal(signal, () => {
    stirred.abort();
  });
  try {
    while (!hasHungUp?.()) {
      const found = await look();
      if (found !== undefined || Date.now() >= deadline) return found;
      if (await sleep(deadline - Date.now(), true, { signal: stirred.signal }).catch(() => false)) break;
      await sleep(GATHER_MS);
      stirred = new AbortController();
    }
    return undefined;
  } finally {
    stop();
  }
}
