import { realpathSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { connect } from 'nats';
import pg from 'pg';
import { Hookline } from '#sdk';
import { isRunning } from './harness/processes.js';
import type { Program } from './harness/program.js';
import { Repository } from './harness/repository.js';
import { freePort } from './harness/servers.js';
import { until } from './harness/until.js';

const repo = new Repository();
const token = 'admin';
const scale = ['command-worker=2', 'agent-spawner=0', 'git-worker=0', 'messenger=0'].map(
  (each) => `--scale=${each}`,
);
let cluster: Program;
let api: Hookline;

const children = async () => (await execa('pgrep', ['-P', String(cluster.pid)], { lines: true })).stdout;
const workers = async () => (await api.status()).queues.find(({ queue }) => queue === 'command')?.workers;

async function start(...flags: string[]) {
  const port = await freePort();
  api = new Hookline({ url: `http://127.0.0.1:${port}`, token });
  cluster = repo.launch(['up', '--cluster', '--trust', `--port=${port}`, ...scale, ...flags], {
    HOOKLINE_TOKEN: token,
  });
  await cluster.says(new RegExp(`Hookline is ready at http://127.0.0.1:${port} `));
}

beforeAll(async () => {
  const hooks = 'hooks: [{ trigger: job:run, actions: [{ type: command, command: echo $PPID }] }]';
  repo.create({ '.hookline/hooks.yaml': hooks });
  await start();
});

afterAll(async () => {
  await cluster.stop();
  // For root it is a link to a folder elsewhere.
  rmSync(realpathSync(repo.path('.git/hookline/data/cluster/postgres')), { recursive: true });
  repo.destroy();
});

it('starts servers that want their passwords', async () => {
  const [database, bus] = repo
    .lines('.git/hookline/data/cluster/env')
    .map((line) => new URL(line.replace(/^.*?=/, '')));
  expect([database?.hostname, bus?.hostname]).toEqual(['127.0.0.1', '127.0.0.1']);
  await expect(connect({ servers: bus?.host })).rejects.toThrow('Authorization Violation');
  await expect(
    new pg.Client(`postgres://hookline:wrong@${database?.host}/postgres`).connect(),
  ).rejects.toThrow('password authentication failed');
});

it('runs the copies that it was asked for, and replaces one that dies', async () => {
  expect(await workers()).toBe(2);
  await api.emit({ type: 'job:run' });
  const worker = await until(
    'the hook',
    async () => (await api.executions.list()).items[0]?.actions[0]?.output?.stdout,
  );
  const before = await children();
  expect(before).toContain(worker);
  process.kill(Number(worker), 'SIGKILL');
  await cluster.says(/command-worker was killed by SIGKILL, and will start again/);
  await until('another', async () => (await children()).length === before.length);
});

it('keeps a second server off its data', async () => {
  expect(await repo.run(['up', '--cluster'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`is held by process ${cluster.pid}`),
  });
});

it('leaves no process behind when it is killed or stopped, and keeps its history', async () => {
  const orphans = await children();
  await cluster.stop('SIGKILL');
  await until('its processes to end', () => !orphans.some(isRunning));

  await start('--scale=command-worker=0', '--scale=watcher=0');
  expect((await api.executions.list()).items).toMatchObject([{ status: 'succeeded' }]);
  const second = await children();
  expect(await cluster.stop()).toBe(0);
  expect(second.filter(isRunning)).toEqual([]);
});

it.each([
  [['--scale', 'command-worker=2'], '--scale needs --cluster'],
  [['--cluster', '--scale', 'worker=2'], 'with one of: orchestrator'],
  [['--cluster', '--scale', 'orchestrator=0'], 'from 1 to 64'],
])('refuses %j', async (flags, cause) => {
  expect(await repo.run(['up', ...flags])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
});
