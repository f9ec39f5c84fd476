import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { Deployment, MODES } from '../test/harness/deployment.js';
import type { Mode } from '../test/harness/deployment.js';
import { cpuSeconds, quantile } from './measures.js';
import { FILES, HOOKS, latencies, serveWithSdk, throughput } from './workload.js';

/**
 * `npm run bench -- [--events N] [--runs N] [--samples N] [--handler workspace|sdk]… [MODE…]` prints one JSON line for
 * each run, then the medians.
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    events: { type: 'string', default: '10000' },
    runs: { type: 'string', default: '3' },
    samples: { type: 'string', default: '200' },
    handler: { type: 'string', multiple: true, default: ['workspace', 'sdk'] },
  },
});
const [events, runs] = [Number(values.events), Number(values.runs)];
const modes = MODES.filter((mode) => positionals.length === 0 || positionals.includes(mode));
if (modes.length === 0) throw new Error(`a mode is one of: ${MODES.join(', ')}`);

console.log(
  JSON.stringify({
    cpu: cpus()[0]?.model,
    cores: cpus().length,
    gib: Math.round(totalmem() / 2 ** 30),
    node: process.version,
  }),
);

type Result = Record<'perSecond' | 'p50Ms' | 'p99Ms', number>;

/** The CPU time of each of Hookline's processes so far, and of this one. */
function cpuUsed({ programs }: Deployment): Map<string, number> {
  const { user, system } = process.cpuUsage();
  const services = programs.map(({ service, program }): [string, number] => [service, cpuSeconds(program)]);
  return new Map([...services, ['clients', (user + system) / 1e6]]);
}

async function measure(mode: Mode, handler: string): Promise<Result> {
  const files = handler === 'sdk' ? HOOKS : FILES;
  const deployment = new Deployment(mode, { files, flags: ['--concurrency', '64'] });
  try {
    await deployment.start();
    const served = handler === 'sdk' ? serveWithSdk(deployment) : undefined;
    await throughput(deployment, Math.ceil(events / 5));
    const before = cpuUsed(deployment);
    const perSecond = Math.round(await throughput(deployment, events));
    const cpuMicroseconds = Object.fromEntries(
      [...cpuUsed(deployment)].map(([name, used]) => [
        name,
        Math.round(((used - (before.get(name) ?? 0)) * 1e6) / events),
      ]),
    );
    const delays = await latencies(deployment, Number(values.samples));
    await served?.close();
    const result = { perSecond, p50Ms: quantile(delays, 0.5), p99Ms: quantile(delays, 0.99) };
    console.log(JSON.stringify({ mode, handler, events, ...result, cpuMicroseconds }));
    return result;
  } finally {
    await deployment.destroy();
  }
}

for (const mode of modes) {
  for (const handler of values.handler) {
    const results: Result[] = [];
    while (results.length < runs) results.push(await measure(mode, handler));
    const medianOf = (key: keyof Result): number =>
      quantile(
        results.map((result) => result[key]),
        0.5,
      );
    const median = { perSecond: medianOf('perSecond'), p50Ms: medianOf('p50Ms'), p99Ms: medianOf('p99Ms') };
    console.log(JSON.stringify({ mode, handler, median }));
  }
}
