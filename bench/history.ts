import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { Deployment } from '../test/harness/deployment.js';
import { until } from '../test/harness/until.js';
import { FILES, throughput } from './workload.js';

/** `npm run bench:history -- [EVENTS…]` prints one JSON line for each size of history, on PostgreSQL. It needs Linux's /proc. */

const SEED_EXECUTIONS = 500;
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

    const rebuild = await measure(deployment, 'event-store', events, async () => {
      await history.startRebuild();
      const { status, error } = await until(
        'the rebuild',
        async () => {
          const latest = await history.latestRebuild();
          return latest.status !== 'running' && latest;
        },
        600_000,
      );
      if (status !== 'done') throw new Error(error);
    });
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
    console.log(JSON.stringify({ events, executions: executionCount, rebuild, backtest }));
  } finally {
    await deployment.destroy();
  }
}

/** Copies the real executions under new ids until the history has this size, and tells every reader that it has read them. */
async function multiply(deployment: Deployment, size: number): Promise<number> {
  const database = new pg.Client(deployment.servers.postgres.url);
  await database.connect();
  const services = deployment.programs.map(({ service }) => service);
  await Promise.all(deployment.programs.map(({ program }) => program.stop()));
  const renamed = (column: string): string =>
    `regexp_replace(${column}::text, '(?<![\\w-])\\w{8}(-\\w{4}-7\\w{3}-)', lpad(to_hex(copy), 8, '0') || '\\1', 'g')`;
  await database.query(`
    set search_path to hookline;
    with seed as (select *, row_number() over (order by position) as n, count(*) over () as length from events where stream is distinct from 'definitions')
    insert into events
    select (select max(position) from events) + (copy - 1) * length + n, ${renamed('id')}, type, subject, time, ${renamed('correlation_id')},
      ${renamed('stream')}, version, published, bytes, ${renamed('attributes')}::json, ${renamed('data')}::json
    from generate_series(1, ${Math.ceil(size / (4 * SEED_EXECUTIONS)) - 1}) as copy, seed order by 1;
    update consumers set position = (select max(position) from events)`);
  await database.query('vacuum analyze events');
  await database.query('checkpoint');
  await database.end();
  await Promise.all(services.map((service) => deployment.serve(service)));
  return (await deployment.api.status()).position;
}

async function measure(
  deployment: Deployment,
  service: string,
  events: number,
  work: () => Promise<void>,
): Promise<object> {
  const begin = performance.now();
  await work();
  const seconds = (performance.now() - begin) / 1000;
  const [, peak] =
    /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${deployment.running(service).pid}/status`, 'utf8')) ?? [];
  return { eventsPerSecond: Math.round(events / seconds), peakMiB: Math.round(Number(peak) / 1024) };
}
