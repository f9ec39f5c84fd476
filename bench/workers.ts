import { parseArgs } from 'node:util';
import { Deployment } from '../test/harness/deployment.js';
import { until } from '../test/harness/until.js';
import { milliseconds } from './measures.js';

/**
 * `npm run bench:workers -- [--seconds N] [--tasks N] [WORKERS…]` prints the tasks that land in a minute. A worker is one
 * agent and one verify at a time, and each of those sleeps for `seconds`. There are `tasks` for each worker.
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '10' }, tasks: { type: 'string', default: '5' } },
});
const SLEEP = `sleep ${Number(values.seconds)}`;
const HOOKS = `
- { trigger: task:start, actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:submit, actions: [{ type: spawn_agent, role: review }] }`;

async function tasksPerMinute(workers: number): Promise<number> {
  const config = {
    autostart: 3 * workers,
    landing: { into: 'main', verify: [SLEEP], batch: 1 },
    roles: { impl: { runner: 'author', permissions: 'edit' }, review: { runner: 'reviewer' } },
    runners: {
      author: {
        command: ['sh', '-c', `${SLEEP}; touch $HOOKLINE_TASK; hookline task submit $HOOKLINE_TASK`],
      },
      reviewer: { command: ['sh', '-c', 'hookline task approve $HOOKLINE_TASK'] },
    },
  };
  const deployment = new Deployment('distributed', {
    files: { '.hookline/config.yaml': JSON.stringify(config), '.hookline/hooks.yaml': HOOKS },
    flags: ['--concurrency=1'],
    without: ['agent-spawner', 'command-worker'],
    usesGit: true,
    sandboxed: true,
  });
  try {
    const { api, repo } = await deployment.start(() => Promise.resolve(void deployment.repo.commit('Start')));
    for (let worker = 0; worker < workers; worker++) {
      await deployment.serve(`remote agent-spawner ${worker}`);
      // The git worker that has the repository is the first that verifies.
      if (worker > 0) await deployment.serve(`remote git-worker ${worker}`);
    }
    const ids = Array.from({ length: workers * Number(values.tasks) }, (_, index) => `t${index}`);
    const elapsed = await milliseconds(async () => {
      for (const id of ids) await api.tasks.add({ id });
      await until('every task to land', () => ids.every((id) => repo.has(id)), 3_600_000);
    });
    return Math.round((ids.length / elapsed) * 6_000_000) / 100;
  } finally {
    await deployment.destroy();
  }
}

for (const workers of positionals.length > 0 ? positionals.map(Number) : [1, 4])
  console.log(JSON.stringify({ workers, tasksPerMinute: await tasksPerMinute(workers) }));
