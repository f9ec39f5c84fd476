import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus, Signal } from '#engine/bus';
import type { Caller } from './caller.js';

/** Short enough to renew a lease and not to delay a shutdown. */
const MAX_WAIT_MS = 2000;
/** Under load, signals come faster than it pays to look. */
const GATHER_MS = 10;
/** A watcher rests this many times as long as its look took, so that it costs a busy server little. */
const WATCHER_REST_RATIO = 4;

export async function longPoll<Found>(
  bus: Bus,
  signals: Signal | Signal[],
  look: () => Promise<Found | undefined>,
  hasHungUp?: () => boolean,
  restRatio = 0,
): Promise<Found | undefined> {
  const deadline = Date.now() + MAX_WAIT_MS;
  let stirred = new AbortController();
  const stir = (): void => {
    stirred.abort();
  };
  const stops = [signals].flat().map((signal) => bus.onSignal(signal, stir));
  try {
    while (!hasHungUp?.()) {
      const began = Date.now();
      const found = await look();
      if (found !== undefined || Date.now() >= deadline) return found;
      const restEnd = Math.min(Date.now() + restRatio * (Date.now() - began), deadline);
      if (await sleep(deadline - Date.now(), true, { signal: stirred.signal }).catch(() => false)) break;
      await sleep(Math.max(GATHER_MS, restEnd - Date.now()));
      stirred = new AbortController();
    }
    return undefined;
  } finally {
    for (const stop of stops) stop();
  }
}

/** Reads once more when the wait ends, since a signal may have been lost. */
export async function awaitNews<Answer>(
  bus: Bus,
  signals: Signal[],
  { hasHungUp }: Caller,
  read: () => Promise<Answer>,
  isNews: (answer: Answer) => boolean,
): Promise<Answer> {
  const look = async (): Promise<Answer | undefined> => {
    const answer = await read();
    return isNews(answer) ? answer : undefined;
  };
  return (await longPoll(bus, signals, look, hasHungUp, WATCHER_REST_RATIO)) ?? read();
}
