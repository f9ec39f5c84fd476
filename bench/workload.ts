import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Subscription } from '#sdk';
import type { Deployment } from '../test/harness/deployment.js';

const CLIENTS = 64;
const LATENCY_SAMPLES = 200;
const PAUSE_MS = 30;
const POLL_MS = 25;
const MAX_WAIT_MS = 600_000;

const readClock = (): { startedAt: number } => ({ startedAt: Number(process.hrtime.bigint() / 1000n) });

/** One hook, whose handler does nothing but read the clock. */
export const HOOKS = {
  '.hookline/hooks.yaml':
    'hooks: [{ name: bench, trigger: bench:submitted, actions: [{ type: custom, handler: clock }] }]',
};

/** The hook, with its handler in the workspace. */
export const FILES = { ...HOOKS, '.hookline/handlers/clock.mjs': `export default ${readClock.toString()};` };

/** Serves the handler from this process instead. */
export function serveWithSdk({ api }: Deployment): Subscription {
  return api.handle('clock', readClock, { concurrency: CLIENTS });
}

/** Executions a second: one event a request, each on its own subject, until the history shows that all succeeded. */
export async function throughput({ api }: Deployment, events: number): Promise<number> {
  const succeeded = async (): Promise<number> => (await api.hooks.get('bench')).executionCount;
  const goal = (await succeeded()) + events;
  let left = events;

  const begin = performance.now();
  const client = async (): Promise<void> => {
    while (left-- > 0) await api.emit({ type: 'bench:submitted', subject: randomUUID() });
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  const deadline = Date.now() + MAX_WAIT_MS;
  while ((await succeeded()) < goal) {
    if (Date.now() > deadline) throw new Error('not all of the executions succeeded');
    await sleep(POLL_MS);
  }
  return events / ((performance.now() - begin) / 1000);
}

/** Milliseconds from sending an event to its handler's start, one event at a time. Processes share the monotonic clock. */
export async function latencies(deployment: Deployment, samples = LATENCY_SAMPLES): Promise<number[]> {
  const sent: { at: number; id: string }[] = [];
  while (sent.length < samples) {
    const at = readClock().startedAt;
    sent.push({ at, ...(await deployment.api.emit({ type: 'bench:submitted', subject: randomUUID() })) });
    await sleep(PAUSE_MS);
  }
  // The results are read afterwards, so that reading does not compete with the hops that are being timed.
  const delays: number[] = [];
  for (const { at, id } of sent) {
    const [execution] = await deployment.settled({ id });
    delays.push((Number(execution?.actions[0]?.output?.startedAt) - at) / 1000);
  }
  return delays;
}
