import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import which from 'which';
import { Workspace, workspaceKey } from '#workspace';
import { Deployment, MODES } from '../test/harness/deployment.js';
import { until } from '../test/harness/until.js';
import { cpuSeconds, milliseconds, quantile } from './measures.js';

/**
 * `npm run bench:landing -- [--runs N] [--files N] [--no-sandbox] [MODE] [night] [steps] [processes]` takes one-line tasks
 * from their start to the target, with a scripted author and reviewer and a real `npm ci`. It prints JSON lines.
 *
 * - `night`: the seconds for 24 tasks, four at a time.
 * - `steps`: one task at a time, the wait for its agent and the queue's own time, each beside bare git's.
 * - `processes`: the git processes that Hookline starts for one task.
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    files: { type: 'string', default: '2000' },
    'no-sandbox': { type: 'boolean', default: false },
  },
});
const mode = MODES.find((each) => positionals.includes(each)) ?? 'embedded';
const NIGHT_TASKS = 24;
const SAMPLES = 9;
const PATIENCE_MS = 600_000;

const PACKAGES = { ajv: '8.17.1', express: '4.21.2', lodash: '4.17.21', rxjs: '7.8.1' };
const CHECK = `require('ajv');
require('fs').readdirSync('tasks').forEach((name) => require('./tasks/' + name));`;
const AUTHOR =
  'date +%s%3N; echo "exports.id = 1;" > tasks/$HOOKLINE_TASK.cjs; hookline task submit $HOOKLINE_TASK';
const HOOKS = `
- { trigger: task:start, actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:submit, actions: [{ type: spawn_agent, role: review }] }`;

async function withProject<Result>(
  {
    atOnce,
    verify = 'node check.cjs',
    countsGit = false,
  }: { atOnce: number; verify?: string; countsGit?: boolean },
  measure: (deployment: Deployment) => Promise<Result>,
): Promise<Result> {
  const config = {
    autostart: atOnce,
    landing: { into: 'main', verify: [verify] },
    worktree: {
      setup: {
        command: 'npm ci --prefer-offline --no-audit --no-fund',
        inputs: ['package.json', 'package-lock.json'],
      },
    },
    sandbox: values['no-sandbox'] || countsGit ? 'off' : undefined,
    roles: { impl: { runner: 'author', permissions: 'edit' }, review: { runner: 'reviewer' } },
    runners: {
      author: { command: ['sh', '-c', AUTHOR] },
      reviewer: { command: ['sh', '-c', 'hookline task approve $HOOKLINE_TASK'] },
    },
  };
  const files = {
    '.hookline/config.yaml': JSON.stringify(config),
    '.hookline/hooks.yaml': HOOKS,
    '.gitignore': 'node_modules/\n',
    'package.json': JSON.stringify({ private: true, dependencies: PACKAGES }),
    'check.cjs': CHECK,
    'tasks/first.cjs': '',
  };
  const deployment = new Deployment(mode, { files, usesGit: true, sandboxed: true });
  const { repo } = deployment;
  const npm = (...args: string[]): string => execFileSync('npm', args, { cwd: repo.root }).toString().trim();
  try {
    await deployment.start(async () => {
      for (let file = 0; file < Number(values.files); file++)
        repo.write(`src/m${Math.floor(file / 50)}/f${file}.js`, `export const value = ${file};\n`.repeat(40));
      // The peers install from a warm cache too. This one is the sandbox's, and without a sandbox the made-up user's.
      const cache = repo.path(`../.cache/hookline/${workspaceKey(new Workspace(repo.root))}/packages/npm`);
      npm('install', '--no-audit', '--no-fund', '--cache', cache);
      repo.write('../.npmrc', `registry=${npm('config', 'get', 'registry')}\ncache=${cache}\n`);
      for (const name of ['NODE_EXTRA_CA_CERTS', 'HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'])
        repo.env[name] = process.env[name];
      repo.commit('Start');
      if (!countsGit) return;
      repo.script('../bin/git', `echo "$1" >> ${repo.path('../gits')}; exec ${await which('git')} "$@"`);
      repo.env.PATH = `${repo.path('../bin')}:${repo.env.PATH}`;
    });
    return await measure(deployment);
  } finally {
    await deployment.destroy();
  }
}

let named = 0;

async function land({ api, repo }: Deployment, count: number): Promise<string[]> {
  const ids = Array.from({ length: count }, () => `t${named++}`);
  for (const id of ids) await api.tasks.add({ id });
  const areLanded = async (): Promise<boolean> =>
    (await api.events.list({ type: 'task:landed', limit: 1000 })).items.filter(({ subject = '' }) =>
      ids.includes(subject),
    ).length === count;
  await until('every task to land', areLanded, PATIENCE_MS);
  if (!ids.every((id) => repo.has(`tasks/${id}.cjs`))) throw new Error('the target lacks a task');
  return ids;
}

async function night(): Promise<object> {
  const seconds: number[] = [];
  while (seconds.length < Number(values.runs)) {
    const [elapsed, serverCpuSeconds] = await withProject({ atOnce: 4 }, async (deployment) => [
      await milliseconds(() => land(deployment, NIGHT_TASKS)),
      deployment.programs.reduce((sum, { program }) => sum + cpuSeconds(program), 0),
    ]);
    seconds.push(elapsed / 1000);
    console.log(JSON.stringify({ seconds: quantile(seconds.slice(-1), 1), serverCpuSeconds }));
  }
  return { tasks: NIGHT_TASKS, seconds: quantile(seconds, 0.5) };
}

function steps(): Promise<object> {
  return withProject({ atOnce: 1, verify: 'true' }, async (deployment) => {
    const { api, repo } = deployment;
    const sh = (cwd: string, line: string): Promise<number> =>
      milliseconds(() =>
        Promise.resolve(execFileSync('sh', ['-ec', line], { cwd: repo.path(cwd), env: repo.env })),
      );
    const times: Record<string, number[]> = { startMs: [], gitStartMs: [], queueMs: [], gitQueueMs: [] };
    await land(deployment, 2);
    await sh('.', 'git worktree add -q --detach ../lane; git worktree add -q --detach ../queue');
    for (let sample = 0; sample < SAMPLES; sample++) {
      await deployment.idle();
      const [id = ''] = await land(deployment, 1);
      const { items } = await api.events.list({ subject: id, limit: 1000 });
      const timeOf = (type: string): number =>
        Date.parse(items.find((event) => event.type === type)?.time ?? '');
      const { sessions } = await api.tasks.get(id);
      const { output } = await api.sessions.get(sessions[0]?.sessionId ?? '');
      times.startMs?.push(Number.parseInt(output?.stdout as string) - timeOf('task:started'));
      times.queueMs?.push(timeOf('task:landed') - timeOf('task:approved'));

      await deployment.idle();
      await sh('../queue', 'git checkout -q --detach main');
      times.gitStartMs?.push(await sh('../lane', `git checkout -q -b bare${id} $(git rev-parse main)`));
      await sh('../lane', `touch bare${id}; git add -A; git commit -qm ${id}`);
      const merge = `git merge -q --no-ff -m ${id} bare${id}; git -C ${repo.root} merge -q --ff-only $(git rev-parse HEAD)`;
      times.gitQueueMs?.push(await sh('../queue', merge));
    }
    return Object.fromEntries(Object.entries(times).map(([name, samples]) => [name, quantile(samples, 0.5)]));
  });
}

function processes(): Promise<object> {
  return withProject({ atOnce: 1, countsGit: true }, async (deployment) => {
    const { repo } = deployment;
    const landOne = async (): Promise<number> => {
      const [id = ''] = await land(deployment, 1);
      await until(
        'its checkout to be freed',
        () => !repo.has(`../repo.worktrees/task/${id}`) && !repo.has(`.git/refs/heads/hookline/task/${id}`),
      );
      await deployment.idle();
      return repo.lines('../gits').length;
    };
    const before = await landOne();
    await landOne();
    const commands = repo.lines('../gits').slice(before);
    return { count: commands.length, commands: commands.join(' ') };
  });
}

const MEASURES = Object.entries({ night, steps, processes });
const chosen = MEASURES.filter(([name]) => positionals.includes(name));
for (const [name, measure] of chosen.length > 0 ? chosen : MEASURES)
  console.log(JSON.stringify({ name, mode, files: Number(values.files), ...(await measure()) }));
