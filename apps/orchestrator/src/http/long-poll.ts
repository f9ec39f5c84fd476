import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus, Signal } from '#bus';

/** Short enough to renew a lease by, and not to hold up a shutdown. */
const PATIENCE_MS = 2000;
/** Under load, signals come faster than it pays to look. */
const GATHER_MS = 10;

/** Looks at once, and again on each signal, until it finds something or its patience ends. */
export async function longPoll<Found>(
  bus: Bus,
  signal: Signal,
  look: () => Promise<Found | undefined>,
  hasHungUp?: () => boolean,
): Promise<Found | undefined> {
  const deadline = Date.now() + PATIENCE_MS;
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
