import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#contracts';

/** Waits for a condition, and returns the value that met it. A check that throws has not met it yet. */
export async function until<Value>(
  what: string,
  check: () => Value | Promise<Value>,
  patienceMs = 60_000,
): Promise<Exclude<Value, false | undefined | null>> {
  const deadline = Date.now() + patienceMs;
  // Asking often is costly for the servers, which share two cores with the tests.
  for (let lastError = '', pause = 30; ; pause = Math.min(pause * 1.5, 400)) {
    try {
      const value = await check();
      if (value !== false && value !== undefined && value !== null)
        return value as Exclude<Value, false | undefined | null>;
    } catch (error) {
      lastError = `; last error: ${messageOf(error)}`;
    }
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}${lastError}`);
    await sleep(pause);
  }
}
