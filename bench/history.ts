import { parseArgs } from 'node:util';
import { Deployment } from '../test/harness/deployment.js';
import { rebuild } from '../test/harness/maintenance.js';
import { multiply, SEED_EXECUTIONS } from './grow.js';
import { milliseconds, peakMiB } from './measures.js';
import { FILES, throughput } from './workload.js';

/** `npm run bench:history -- [EVENTS…]` prints one JSON line for each size of history, on PostgreSQL. It needs Linux's /proc. */

/** A service whose memory grew with the history would die at this. */
const HEAP_MIB = 192;
const HOOKS = '.hookline/hooks.yaml';
const { positionals } = parseArgs({ allowPositionals: true });

for (const size of positionals.length > 0 ? positionals.map(Number) : [100_000, 1_000_000]) {
  const deployment = new Deployment('distributed', {
    files: FILES,
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` },
  });
  try {
    await deployment.start();
    await throughput(deployment, SEED_EXECUTIONS);
    const { history } = deployment.api;
    const events = await multiply(deployment, size);

    const rebuilt = await measure(deployment, 'event-store', events, () => rebuild(deployment.api));
    // Every action differs, so each execution is rendered on both sides.
    const content = FILES[HOOKS].replace(
      'handler: clock',
      "handler: clock, params: { about: '{{event.subject}}' }",
    );
    let changed = 0;
    const backtest = await measure(deployment, 'orchestrator', events, async () => {
      ({ changed } = await history.backtest({ file: HOOKS, content }));
    });
    const { executionCount } = await deployment.api.hooks.get('bench');
    if (changed !== executionCount)
      throw new Error(`the backtest saw ${changed} of ${executionCount} executions`);
    console.log(JSON.stringify({ events, executions: executionCount, rebuild: rebuilt, backtest }));
  } finally {
    await deployment.destroy();
  }
}

async function measure(
  deployment: Deployment,
  service: string,
  events: number,
  work: () => Promise<void>,
): Promise<object> {
  const seconds = (await milliseconds(work)) / 1000;
  return { eventsPerSecond: Math.round(events / seconds), peakMiB: peakMiB(deployment.running(service)) };
}
