import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { LIMITS } from '#contracts';
import { Deployment } from '../test/harness/deployment.js';
import type { Mode, Options } from '../test/harness/deployment.js';
import { rebuild } from '../test/harness/maintenance.js';
import { until } from '../test/harness/until.js';
import { multiply, SEED_EXECUTIONS } from './grow.js';
import { cpuSeconds, median, milliseconds, peakMiB, residentMiB } from './measures.js';
import { FILES, throughput } from './workload.js';

/** `npm run bench:scale -- [MEASURE…]` prints one JSON line for each measure. It needs Linux's /proc. */

const RUNS = 3;
const BURST = 3000;
const BACKLOG = 100_000;
/** One whole period of the embedded store's housekeeping. */
const IDLE_SECONDS = 60;
/** Past the embedded store's vacuum, which follows work by a minute. */
const SETTLE_SECONDS = 70;
const HOOKS = '.hookline/hooks.yaml';

async function on<Result>(
  mode: Mode,
  options: Options,
  work: (hookline: Deployment) => Promise<Result>,
): Promise<Result> {
  const hookline = new Deployment(mode, { files: FILES, flags: ['--concurrency', '64'], ...options });
  try {
    return await work(await hookline.start());
  } finally {
    await hookline.destroy();
  }
}

async function restart(hookline: Deployment): Promise<number> {
  const startAll = await hookline.stopAll();
  return milliseconds(async () => {
    await startAll();
    await hookline.api.executions.list({ limit: 1 });
  });
}

/** What must not slow down as a deployment grows. */
async function vitals(hookline: Deployment): Promise<object> {
  await throughput(hookline, BURST);
  const page = (): Promise<unknown> =>
    hookline.api.executions.list({ order: 'desc', limit: 100, hook: 'bench' });
  return {
    perSecond: await median(RUNS, () => throughput(hookline, BURST)),
    pageMs: await median(51, () => milliseconds(page)),
    startMs: await median(RUNS, () => restart(hookline)),
  };
}

const MEASURES: Record<string, () => Promise<object>> = {
  workers: () => {
    const handler = 'export default () => new Promise((done) => setTimeout(done, 100));';
    const options = {
      files: { ...FILES, '.hookline/handlers/clock.mjs': handler },
      flags: ['--concurrency', '8'],
    };
    return on('distributed', options, async (hookline) => {
      const rate = async (events: number): Promise<number> => {
        await throughput(hookline, events / 2);
        return median(RUNS, () => throughput(hookline, events));
      };
      const one = await rate(400);
      await Promise.all([2, 3, 4].map(() => hookline.serve('command-worker')));
      return { one, four: await rate(1600) };
    });
  },

  baseline: () => on('distributed', {}, vitals),

  hooks: () => {
    const others = Array.from(
      { length: LIMITS.hooks - 1 },
      (_, n) => `, { trigger: other:e${n}, actions: [{ type: command, command: x }] }`,
    );
    const files = { ...FILES, [HOOKS]: FILES[HOOKS].replace(/]$/, `${others.join('')}]`) };
    return on('distributed', { files }, async (hookline) => ({
      hooks: (await hookline.api.status()).hooks,
      ...(await vitals(hookline)),
    }));
  },

  history: () =>
    on('distributed', {}, async (hookline) => {
      await throughput(hookline, SEED_EXECUTIONS);
      const events = await multiply(hookline, 1_000_000);
      await rebuild(hookline.api);
      return { events, ...(await vitals(hookline)) };
    }),

  backlog: () =>
    on('distributed', { without: ['command-worker'] }, async (hookline) => {
      const { api } = hookline;
      for (let sent = 0; sent < BACKLOG; sent += 1000)
        await api.emit(
          Array.from({ length: 1000 }, (_, n) => ({ type: 'bench:submitted', subject: `s${sent + n}` })),
        );
      const isQueued = async (): Promise<boolean> =>
        (await api.status()).queues.some(({ waiting }) => waiting === BACKLOG);
      await until('the backlog', isQueued, 600_000);
      await hookline.serve('command-worker');
      const drainMs = await milliseconds(() =>
        until('it to drain', async () => (await api.hooks.get('bench')).executionCount === BACKLOG, 600_000),
      );
      const peaks = hookline.programs.map(({ service, program }) => [service, peakMiB(program)] as const);
      return { drainedPerSecond: Math.round(BACKLOG / (drainMs / 1000)), peakMiB: Object.fromEntries(peaks) };
    }),

  laptop: () =>
    on('embedded', {}, async (hookline) => {
      const { api, repo } = hookline;
      await throughput(hookline, BURST);
      await api.tasks.add({ id: 'shown' });
      const upMs = await median(RUNS, () => restart(hookline));
      const taskShowMs = await median(21, () =>
        milliseconds(async () => {
          const { exitCode, stderr } = await repo.run(['task', 'show', 'shown']);
          if (exitCode !== 0) throw new Error(stderr);
        }),
      );
      const node = (...args: string[]): Promise<{ stdout: string }> =>
        execa(process.execPath, args, { env: repo.env, extendEnv: false });
      const nodeMs = await median(21, () => milliseconds(() => node('-e', '0')));

      const up = hookline.running('up');
      await sleep(SETTLE_SECONDS * 1000);
      const before = cpuSeconds(up);
      await sleep(IDLE_SECONDS * 1000);
      const idle = {
        percent: Math.round(((cpuSeconds(up) - before) / IDLE_SECONDS) * 1000) / 10,
        mib: residentMiB(up),
      };

      await up.stop();
      const open = `const store = await (await import('@electric-sql/pglite')).PGlite.create(process.argv[1]);
        console.log(performance.now()); await store.close(); process.exit();`;
      const pgliteMs = await median(RUNS, async () =>
        Number(
          (await node('--input-type=module', '-e', open, repo.path('.git/hookline/data/pglite'))).stdout,
        ),
      );
      return { upMs, pgliteMs, idle, taskShowMs, nodeMs };
    }),
};

const { positionals } = parseArgs({ allowPositionals: true });
for (const name of positionals.length > 0 ? positionals : Object.keys(MEASURES)) {
  const measure = MEASURES[name];
  if (!measure) throw new Error(`a measure is one of: ${Object.keys(MEASURES).join(', ')}`);
  console.log(JSON.stringify({ name, ...(await measure()) }));
}
