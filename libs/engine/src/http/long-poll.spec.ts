import { expect, it } from '@jest/globals';
import type { Bus } from '#engine/bus';
import { awaitNews } from './long-poll.js';

/** Waits for a count to pass 0. `change` is called after the first reading, with the way to send the signal. */
async function watch(
  change: (signal: () => void) => void,
): Promise<{ count: number; ms: number; listeners: number }> {
  const listeners = new Set<() => void>();
  const onSignal = (_: string, listener: () => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  let readings = 0;
  const read = () => {
    if (readings === 0)
      change(() => {
        for (const listener of listeners) listener();
      });
    return Promise.resolve(readings++);
  };
  const began = Date.now();
  const count = await awaitNews({ onSignal } as unknown as Bus, ['committed'], {}, read, (seen) => seen > 0);
  return { count, ms: Date.now() - began, listeners: listeners.size };
}

it('answers on a signal, even one that comes during a reading', async () => {
  const { ms, ...rest } = await watch((signal) => {
    signal();
  });
  expect(rest).toEqual({ count: 1, listeners: 0 });
  expect(ms).toBeLessThan(1900);
});

it('reads again only when the wait ends, if the signal is lost', async () => {
  const { ms, ...rest } = await watch(() => undefined);
  expect(rest).toEqual({ count: 1, listeners: 0 });
  expect(ms).toBeGreaterThan(1900);
});
