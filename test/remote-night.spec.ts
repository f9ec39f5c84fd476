import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { Deployment } from './harness/deployment.js';
import { OtherMachine } from './harness/machine.js';
import { TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

/**
 * A script in place of a model. It notes each machine that it works on. Where the file `slow` is, it hands over its
 * first step by asking for its diff, and waits. It then leaves a file that must never land.
 */
const AUTHOR = `
hostname >> $HOOKLINE_TASK.txt
if [ -e $SIGNS/slow ]; then
  hookline task diff $HOOKLINE_TASK > /dev/null
  echo $HOOKLINE_TASK > $SIGNS/waiting
  while [ -e $SIGNS/slow ]; do sleep 0.2; done
  touch stale.txt; git add --all; git commit --quiet --message Stale
  touch $SIGNS/stale
fi
hookline task submit $HOOKLINE_TASK`;

const deployment = new Deployment('distributed', {
  sharesServers: true,
  usesGit: true,
  sandboxed: true,
  without: ['agent-spawner', 'command-worker'],
  env: { HOOKLINE_LEASE_SECONDS: '5' },
  files: {
    ...TEAM_FILES,
    '.hookline/config.yaml': teamConfig(
      {},
      {
        defaultRunner: 'author',
        sandbox: { write: ['~/signs'] },
        roles: { impl: { runner: 'author', worktree: true, retry: 1 }, review: { runner: 'reviewer' } },
        runners: {
          author: { command: ['sh', '-c', `SIGNS=~/signs; ${AUTHOR}`] },
          reviewer: {
            command: ['sh', '-c', 'test -s $HOOKLINE_TASK.txt && hookline task approve $HOOKLINE_TASK'],
          },
        },
      },
    ),
  },
});
const machines = ['killed', 'cut-off', 'sound'].map((name) => new OtherMachine(name));

afterAll(async () => {
  await Promise.all(machines.map((machine) => machine.destroy()));
  await deployment.destroy();
});

it('lands each task once, with one machine killed and one cut off in mid-task @slow', async () => {
  const { repo } = deployment;
  const [killed, cutOff] = machines as [OtherMachine, OtherMachine];
  const sign = ({ home }: OtherMachine, name: string) => join(home, 'signs', name);
  await deployment.start(() => repo.commit('Start'));
  const { api } = deployment;
  for (const machine of [killed, cutOff]) {
    mkdirSync(sign(machine, ''));
    writeFileSync(sign(machine, 'slow'), '');
  }
  await Promise.all(
    machines.map((machine) => machine.serve(deployment, 'agent-spawner', ['--concurrency=1'])),
  );
  const ids = ['a', 'b', 'c', 'd', 'e'];
  for (const id of ids) await api.tasks.add({ id });

  const taskOn = (machine: OtherMachine) =>
    until(
      `an agent on ${machine.name}`,
      () => readFileSync(sign(machine, 'waiting'), 'utf8').trim() || undefined,
    );
  const [lost, fenced] = [await taskOn(killed), await taskOn(cutOff)];
  expect((await repo.run(['status'], { env: { HOOKLINE_URL: api.connection.url } })).stdout).toMatch(
    new RegExp(`agent-spawner +cut-off \\(remote\\) +impl session on ${fenced}`),
  );
  await killed.worker?.stop('SIGKILL');
  cutOff.cutOff();
  repo.commit('The user works meanwhile', { 'mine.txt': 'mine' });
  rmSync(sign(cutOff, 'slow'));
  await until('the agent to go on alone', () => existsSync(sign(cutOff, 'stale')));
  await until('another machine to take over', async () =>
    (await api.tasks.diff(fenced)).diff.includes('+sound'),
  );
  cutOff.reconnect();
  await cutOff.worker?.says(/cannot hand the work over: .*(403|lease)/);

  for (const id of ids) await deployment.taskReaches(id, 'done');
  expect(
    repo.git('log', '--format=%(trailers:key=Hookline-Task,valueonly)', 'main').match(/\S+/g)?.sort(),
  ).toEqual(ids);
  expect(repo.lines(`${lost}.txt`)).toEqual(['killed', 'sound']);
  expect(repo.lines(`${fenced}.txt`)).toEqual(['cut-off', 'sound']);
  expect(repo.git('log', '--all', '--format=%s', '--', 'stale.txt')).toBe('');
  expect((await api.report()).counts).toMatchObject({ landed: 5, needsYou: 0 });
}, 240_000);
