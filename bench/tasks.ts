import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Hookline } from '#sdk';
import { Deployment, MODES } from '../test/harness/deployment.js';
import { milliseconds, quantile } from './measures.js';

/**
 * `npm run bench:tasks -- [--tasks N] [--samples N] [--clients N] [--chains 0,10,1000] [--runs N] [MODE…]` takes tasks
 * through add, start, submit with a guard, and approve, with a hook on each. It prints one JSON line for each run and
 * chain length, then the medians. A length of 0 is tasks with no chain.
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tasks: { type: 'string', default: '320' },
    samples: { type: 'string', default: '50' },
    clients: { type: 'string', default: '16' },
    chains: { type: 'string', default: '0,10,1000' },
    runs: { type: 'string', default: '3' },
  },
});

function wholeNumber(option: string, text: string, least = 1): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`--${option} takes a whole number from ${least}, not "${text}"`);
}

const tasks = wholeNumber('tasks', values.tasks);
const samples = wholeNumber('samples', values.samples);
const clients = wholeNumber('clients', values.clients);
const runs = wholeNumber('runs', values.runs);
const lengths = values.chains.split(',').map((length) => wholeNumber('chains', length, 0));
const modes = MODES.filter((mode) => positionals.length === 0 || positionals.includes(mode));
if (modes.length === 0) throw new Error(`a mode is one of: ${MODES.join(', ')}`);

/** Long enough for the hooks of add and start, and their projection, which would compete with the timed submit. */
const PAUSE_MS = 60;
const POLL_MS = 25;
const MAX_WAIT_MS = 600_000;
const ACTIONS = 'actions: [{ type: custom, handler: nothing }]';
const FILES = {
  '.hookline/hooks.yaml': `
hooks:
  - { name: guard, trigger: task:submit, timing: before, ${ACTIONS} }
  - { name: after, trigger: [task:created, task:started, task:submitted, task:approved], ${ACTIONS} }
`,
  '.hookline/handlers/nothing.mjs': 'export default () => ({});',
};
const HOOKS_A_TASK = 4;

interface Figures {
  tasksPerSecond: number;
  submitP50Ms: number;
  submitP99Ms: number;
}

let named = 0;

/**
 * The chain of each of `count` new tasks. Each chain starts with `length` imported tasks, all done but the first, so that
 * it never completes; and takes no more new tasks than that, so that a short chain stays short.
 */
async function chainsFor(api: Hookline, length: number, count: number): Promise<(string | undefined)[]> {
  if (length === 0) return Array.from({ length: count }, () => undefined);
  const chainIds: string[] = [];
  while (chainIds.length < count) {
    const chainId = `chain-${named++}`;
    for (let task = 0; task < length; task++)
      await api.tasks.import({ id: `old-${task}`, chainId, status: task === 0 ? 'todo' : 'done' });
    chainIds.push(...Array.from({ length }, () => chainId));
  }
  return chainIds.slice(0, count);
}

/** Takes a new task to done, and returns how long its submit took. `pause` lets the hooks of each step end first. */
async function walk(
  api: Hookline,
  chainId: string | undefined,
  pause?: () => Promise<void>,
): Promise<number> {
  const id = `task-${named++}`;
  const name = chainId === undefined ? id : `${chainId}/${id}`;
  await api.tasks.add({ id, chainId });
  await api.tasks.transition(name, 'start');
  await pause?.();
  const submit = await milliseconds(() => api.tasks.transition(name, 'submit'));
  await api.tasks.transition(name, 'approve');
  return submit;
}

/** Tasks a second, until the history shows that all their hooks succeeded. */
async function throughput(api: Hookline, chainIds: (string | undefined)[]): Promise<number> {
  const succeeded = async (): Promise<number> => (await api.hooks.get('after')).executionCount;
  const goal = (await succeeded()) + chainIds.length * HOOKS_A_TASK;
  const left = chainIds.values();
  const client = async (): Promise<void> => {
    for (const chainId of left) await walk(api, chainId);
  };

  const elapsed = await milliseconds(async () => {
    await Promise.all(Array.from({ length: clients }, client));
    const deadline = Date.now() + MAX_WAIT_MS;
    while ((await succeeded()) < goal) {
      if (Date.now() > deadline) throw new Error('not all of the hooks succeeded');
      await sleep(POLL_MS);
    }
  });
  return chainIds.length / (elapsed / 1000);
}

async function measure(deployment: Deployment, length: number): Promise<Figures> {
  const { api } = deployment;
  const chainIds = await chainsFor(api, length, tasks + samples);
  await deployment.idle();
  const tasksPerSecond = await throughput(api, chainIds.slice(0, tasks));
  const delays: number[] = [];
  for (const chainId of chainIds.slice(tasks)) delays.push(await walk(api, chainId, () => sleep(PAUSE_MS)));
  await deployment.idle();
  return {
    tasksPerSecond: Math.round(tasksPerSecond * 10) / 10,
    submitP50Ms: quantile(delays, 0.5),
    submitP99Ms: quantile(delays, 0.99),
  };
}

for (const mode of modes) {
  const results: (Figures & { chain: number })[] = [];
  for (let run = 1; run <= runs; run++) {
    const deployment = new Deployment(mode, { files: FILES, flags: ['--concurrency', '64'] });
    try {
      await deployment.start();
      await throughput(deployment.api, await chainsFor(deployment.api, 0, Math.ceil(tasks / 2)));
      for (const chain of lengths) {
        results.push({ chain, ...(await measure(deployment, chain)) });
        console.log(JSON.stringify({ mode, run, tasks, ...results.at(-1) }));
      }
    } finally {
      await deployment.destroy();
    }
  }
  for (const chain of lengths) {
    const own = results.filter((result) => result.chain === chain);
    const keys = ['tasksPerSecond', 'submitP50Ms', 'submitP99Ms'] as const;
    const median = Object.fromEntries(
      keys.map((key) => [
        key,
        quantile(
          own.map((result) => result[key]),
          0.5,
        ),
      ]),
    );
    console.log(JSON.stringify({ mode, chain, median }));
  }
}
