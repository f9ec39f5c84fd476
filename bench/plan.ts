import type { Task } from '#tasks/api';
import { StartQueue } from '../libs/tasks/src/start-queue.js';
import { Deployment, MODES } from '../test/harness/deployment.js';
import type { Mode } from '../test/harness/deployment.js';
import { until } from '../test/harness/until.js';
import { median, milliseconds } from './measures.js';

/**
 * `npm run bench:plan -- [MODE…]` counts the runs of verify that land 40 tasks, and times the choice of the next task to
 * start among 50 and among 5,000. It prints one JSON line for each figure.
 */

const LANDING_TASKS = 40;
const PLAN_SIZES = [50, 5000];
const STARTS = 200;
const PATIENCE_MS = 600_000;

const LANDING_FILES = {
  '.gitignore': '.hookline\n',
  '.hookline/config.yaml': JSON.stringify({
    landing: { into: 'main', batch: 8, verify: ['echo >> $HOME/verified; [ ! -e bad ]'] },
    worktree: { root: '../worktrees' },
    // Verify counts its runs in a file outside its checkout.
    sandbox: 'off',
    roles: { impl: { worktree: true } },
    runners: { script: { command: ['sh', '-c', 'touch $HOOKLINE_TASK'] } },
    defaultRunner: 'script',
  }),
  '.hookline/hooks.yaml': '- { trigger: task:start, actions: [{ type: spawn_agent, role: impl }] }',
};

async function withDeployment<Result>(
  deployment: Deployment,
  measure: (deployment: Deployment) => Promise<Result>,
): Promise<Result> {
  try {
    return await measure(await deployment.start());
  } finally {
    await deployment.destroy();
  }
}

/** Lands tasks that all wait together. The one at `badAt` fails verify. */
function land(mode: Mode, badAt?: number): Promise<{ verifyRuns: number; landed: number; seconds: number }> {
  return withDeployment(new Deployment(mode, { files: LANDING_FILES, usesGit: true }), async (deployment) => {
    const { api, repo } = deployment;
    repo.commit('Start');
    const ids = Array.from({ length: LANDING_TASKS }, (_, index) =>
      index === badAt ? 'bad' : `task-${index}`,
    );
    for (const id of ids) {
      await api.tasks.add({ id });
      await api.tasks.start(id);
    }
    await api.pause();
    for (const id of ids) {
      const hasWorked = async (): Promise<boolean> =>
        (await api.tasks.get(id)).sessions[0]?.status === 'completed';
      await until(`the agent of ${id}`, hasWorked, PATIENCE_MS);
      await api.tasks.submit(id);
      await api.tasks.approve(id);
    }
    const elapsed = await milliseconds(async () => {
      await api.resume();
      await until('an empty queue', async () => (await api.landing.list()).items.length === 0, PATIENCE_MS);
    });
    return {
      verifyRuns: repo.read('../verified').length,
      landed: (await api.tasks.list({ status: 'done' })).items.length,
      seconds: Math.round(elapsed / 100) / 10,
    };
  });
}

const priorityOf = (index: number): number => (index * 7) % 10;

/** Milliseconds from freeing autostart's one place to the next task's start, while `size` tasks wait. */
function startDelay(mode: Mode, size: number): Promise<number> {
  const files = { '.hookline/config.yaml': 'autostart: 1' };
  return withDeployment(new Deployment(mode, { files }), async (deployment) => {
    const { api } = deployment;
    let added = 0;
    const add = (): Promise<unknown> => api.tasks.add({ id: `task-${added}`, priority: priorityOf(added++) });
    while (added <= size) await add();
    await deployment.idle();

    const starts = api.events.follow({ type: 'task:started', after: 0 });
    const nextStart = async (): Promise<string> =>
      ((await starts.next()).value as { subject: string }).subject;
    let running = await nextStart();
    const delay = await median(STARTS, async () => {
      await add();
      return milliseconds(async () => {
        await api.tasks.cancel(running);
        running = await nextStart();
      });
    });
    await starts.return();
    return delay;
  });
}

/** Nanoseconds for the choice alone: taking the next task from a queue of `size`, and adding one in its place. */
function choiceCost(size: number): Promise<number> {
  const choices = 100_000;
  const task = (index: number): Task => {
    const createdAt = new Date(index).toISOString();
    const fixed = { title: '', body: '', metadata: {}, status: 'todo', rejections: 0 } as const;
    return { ...fixed, id: `task-${index}`, priority: priorityOf(index), createdAt, updatedAt: createdAt };
  };
  const tasks = Array.from({ length: size + choices }, (_, index) => task(index));
  return median(7, () => {
    const queue = new StartQueue(tasks.slice(0, size));
    const begin = performance.now();
    for (const added of tasks.slice(size)) {
      const id = queue.next() ?? '';
      queue.apply({
        type: 'task:cancelled',
        subject: id,
        data: { task: { ...added, id, status: 'cancelled' } },
      });
      queue.apply({ type: 'task:created', subject: added.id, data: { task: added } });
    }
    return Promise.resolve(((performance.now() - begin) * 1e6) / choices);
  });
}

const named = process.argv.slice(2);
const modes = MODES.filter((mode) => named.length === 0 || named.includes(mode));
if (modes.length === 0) throw new Error(`a mode is one of: ${MODES.join(', ')}`);

for (const waiting of PLAN_SIZES)
  console.log(JSON.stringify({ waiting, choiceNs: await choiceCost(waiting) }));
for (const mode of modes) {
  for (const badAt of [undefined, 7, 16])
    console.log(JSON.stringify({ mode, badAt, ...(await land(mode, badAt)) }));
  for (const waiting of PLAN_SIZES)
    console.log(JSON.stringify({ mode, waiting, startDelayMs: await startDelay(mode, waiting) }));
}
