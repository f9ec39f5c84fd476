import { cpSync, existsSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { execa, execaSync } from 'execa';
import type { Report } from '#attention/api';
import { emptyCluster } from './harness/deployment.js';
import type { Program } from './harness/program.js';
import { BIN, Repository } from './harness/repository.js';

const LIST = 'specs/shop/tasks.md';
const WORKERS = ['command-worker', 'agent-spawner', 'git-worker', 'messenger', 'watcher', 'hook-dispatcher'];
const CLUSTER = ['up', '--cluster', '--trust', '--port=0', ...WORKERS.map((name) => `--scale=${name}=0`)];

const repo = new Repository();
let cluster: Program | undefined;
let postgresHome: string | undefined;

const refusal = (text: string) => ({ exitCode: 1, stderr: expect.stringContaining(text) });
const inBash = (script: string) =>
  execa('bash', ['-o', 'pipefail', '-c', script, BIN], {
    cwd: repo.root,
    env: repo.env,
    extendEnv: false,
    reject: false,
  });

beforeAll(() => {
  repo.create({ '.hookline/config.yaml': '', [LIST]: '- [ ] T001 One\n- [ ] T002 Two\n' }).commit('Start');
  cpSync(emptyCluster(), join(repo.dataDir, 'pglite'), { recursive: true });
});

afterAll(async () => {
  await cluster?.stop();
  // For root it is outside the repository.
  if (postgresHome) rmSync(postgresHome, { recursive: true, force: true });
  repo.destroy();
});

it("imports and reports with no server, on the main checkout's store from a worktree too", async () => {
  const cwd = join(repo.scratch, 'linked');
  repo.git('worktree', 'add', '--quiet', cwd);
  expect(await repo.run(['task', 'import', LIST], { cwd })).toMatchObject({ exitCode: 0 });
  const { stdout, stderr } = await repo.run(['report', '--json']);
  expect(stderr).toContain('No server is running');
  expect((JSON.parse(stdout) as Report).counts).toMatchObject({ notStarted: 2, needsYou: 0 });
});

it.each([
  ['"$0" backup - >/dev/full', 'ENOSPC'],
  ['"$0" --help >/dev/full', 'ENOSPC'],
  // A write that reaches a file's limit stores its first part, and reports no error.
  ['trap "" XFSZ; ulimit -f 1; "$0" --help >cut.txt', 'EFBIG'],
  ['exec 3> >(true); wait $!; "$0" backup - >&3', 'EPIPE'],
])('fails with one line when its output is lost: %s', async (script, cause) => {
  expect(await inBash(script)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(new RegExp(`^error: cannot write to stdout: .*${cause}.*$`)),
  });
});

it('ends quietly when a reader such as `head` has seen enough', async () => {
  expect(await inBash('exec 3> >(true); wait $!; "$0" --help >&3')).toMatchObject({
    exitCode: 0,
    stderr: '',
  });
});

it('takes the embedded history into a new cluster', async () => {
  cluster = repo.launch(CLUSTER);
  await cluster.says(/Hookline is ready at/);
  postgresHome = realpathSync(join(repo.dataDir, 'cluster/postgres'));
  expect(JSON.parse((await repo.run(['task', 'list', '--json'])).stdout)).toHaveLength(2);
});

it("never runs a copy of the repository on the original's PostgreSQL", async () => {
  const cwd = join(repo.scratch, 'copy');
  execaSync('cp', ['-a', repo.root, cwd]);
  const { stderr } = await repo.run(['up', '--cluster', '--trust', '--detach', ...CLUSTER.slice(3)], { cwd });
  await repo.run(['down'], { cwd });
  const isShared = realpathSync(join(cwd, '.git/hookline/data/cluster/postgres')) === postgresHome;
  expect(stderr).toEqual(isShared ? expect.stringContaining('is a copy') : '');
});

it('stops a cluster whose data folder has gone', async () => {
  execaSync('mv', [repo.dataDir, `${repo.dataDir}.aside`]);
  expect(await cluster?.exited).toBe(1);
  expect(cluster?.stderr).toContain('the cluster has stopped, since its store is gone');
  rmSync(repo.dataDir, { recursive: true, force: true });
  execaSync('mv', [`${repo.dataDir}.aside`, repo.dataDir]);
});

it.each([['up'], ['report'], ['backup', '-'], ['restore', LIST], ['task', 'import', LIST]])(
  'refuses %s while the history is in the stopped cluster',
  async (...command) => {
    expect(await repo.run(command)).toMatchObject(refusal('"hookline up --cluster"'));
    expect(existsSync(join(repo.dataDir, 'pglite'))).toBe(false);
  },
);

it('refuses a shell that lacks the settings with which the server ran', async () => {
  const HOOKLINE_DATABASE_URL = process.env.SHARED_DATABASE_URL;
  const env = { HOOKLINE_DATABASE_URL, HOOKLINE_NAMESPACE: `one_history_${process.pid}` };
  const server = repo.launch(['up', '--port=0'], env);
  await server.says(/is ready at/).finally(() => server.stop());
  for (const command of [['up'], ['task', 'import', LIST]])
    expect(await repo.run(command)).toMatchObject(refusal('set HOOKLINE_DATABASE_URL'));
  expect(await repo.run(['report'], { env: { HOOKLINE_DATABASE_URL } })).toMatchObject(
    refusal(`HOOKLINE_NAMESPACE=${env.HOOKLINE_NAMESPACE}`),
  );
  expect(await repo.run(['task', 'import', LIST], { env })).toMatchObject({ exitCode: 0 });
});
