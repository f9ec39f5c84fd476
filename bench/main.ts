import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { Deployment, MODES } from '../test/harness/deployment.js';
import { quantile } from './measures.js';
import { FILES, latencies, throughput } from './workload.js';

/** `npm run bench -- [--events N] [--runs N] [MODE…]` prints one JSON line for each run, then each mode's medians. */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { events: { type: 'string', default: '10000' }, runs: { type: 'string', default: '3' } },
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

for (const mode of modes) {
  const results: Record<'perSecond' | 'p50Ms' | 'p99Ms', number>[] = [];
  for (let run = 1; run <= runs; run++) {
    const deployment = new Deployment(mode, { files: FILES, flags: ['--concurrency', '64'] });
    try {
      await deployment.start();
      await throughput(deployment, Math.ceil(events / 5));
      const perSecond = Math.round(await throughput(deployment, events));
      const delays = await latencies(deployment);
      results.push({ perSecond, p50Ms: quantile(delays, 0.5), p99Ms: quantile(delays, 0.99) });
      console.log(JSON.stringify({ mode, run, events, ...results.at(-1) }));
    } finally {
      await deployment.destroy();
    }
  }
  const median = (key: keyof (typeof results)[number]): number =>
    quantile(
      results.map((result) => result[key]),
      0.5,
    );
  console.log(
    JSON.stringify({
      mode,
      median: { perSecond: median('perSecond'), p50Ms: median('p50Ms'), p99Ms: median('p99Ms') },
    }),
  );
}
