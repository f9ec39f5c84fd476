import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import pg from 'pg';
import { Deployment, emptyCluster, TOKEN } from './harness/deployment.js';
import { Repository } from './harness/repository.js';
import { until } from './harness/until.js';

const idsIn = (json: string) => (JSON.parse(json) as { id: string }[]).map(({ id }) => id);

describe('an embedded store', () => {
  const deployment = new Deployment('embedded');
  const { repo } = deployment;
  const tasks = async (cwd = repo.root) =>
    idsIn((await repo.run(['task', 'list', '--json'], { cwd })).stdout);

  beforeAll(async () => {
    await deployment.start();
    repo.git('commit', '--quiet', '--allow-empty', '--message', 'Before Hookline');
    repo.git('branch', 'old');
    repo.commit('Add Hookline');
    await repo.run(['task', 'add', 'first', '--title', 'First']);
  });
  afterAll(() => deployment.destroy());

  it('survives a clean and a stash, and is found from a branch with no .hookline', async () => {
    repo.git('stash', '--all');
    repo.git('checkout', '--quiet', 'old');
    repo.git('clean', '-ffdx');
    expect([repo.has('.hookline'), await tasks()]).toEqual([false, ['first']]);
    expect((await repo.run(['down'])).stdout).toBe('Hookline has stopped.');
    await deployment.serve('up');
    expect([repo.has('.hookline'), await tasks()]).toEqual([false, ['first']]);
    repo.git('checkout', '--quiet', 'main');
  });

  it('is neither stopped nor asked from a copy of the repository', async () => {
    const cwd = join(repo.scratch, 'copy');
    execaSync('cp', ['-a', repo.root, cwd]);
    expect((await repo.run(['down'], { cwd })).stdout).toMatch(/^No "hookline up" is running/);
    expect((await repo.run(['task', 'add', 'stray', '--title', 'S'], { cwd })).stderr).toContain(
      'no Hookline server is running',
    );
    expect(await tasks()).toEqual(['first']);
  });

  it('does not answer for a killed server of another workspace, whose port it has taken', async () => {
    const other = new Repository().create({ '.hookline/config.yaml': '' });
    other.env.HOOKLINE_TOKEN = TOKEN;
    cpSync(emptyCluster(), join(other.dataDir, 'pglite'), { recursive: true });
    const startAgain = await deployment.stopAll('SIGKILL');
    const server = other.launch(['up', '--trust', '--port', new URL(deployment.api.connection.url).port]);
    try {
      await server.says(/is ready at/);
      expect((await repo.run(['task', 'add', 'stray', '--title', 'S'])).exitCode).toBe(1);
      expect((await deployment.api.tasks.list()).items).toEqual([]);
    } finally {
      await server.stop('SIGKILL');
      other.destroy();
      await startAgain();
    }
  });

  it('is moved from where earlier releases kept it, but never over another', async () => {
    const startAgain = await deployment.stopAll();
    const former = repo.path('.hookline/data');
    cpSync(repo.dataDir, former, { recursive: true });
    expect(await repo.run(['up'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('each hold a history'),
    });
    rmSync(repo.dataDir, { recursive: true });
    await startAgain();
    expect([existsSync(former), await tasks()]).toEqual([false, ['first']]);
  });

  it('stops its server when it is replaced, before anything more is acknowledged', async () => {
    const [server, store] = [deployment.running('up'), join(repo.dataDir, 'pglite')];
    server.signal('SIGSTOP');
    renameSync(store, `${store}.aside`);
    cpSync(`${store}.aside`, store, { recursive: true });
    server.signal('SIGCONT');
    await expect(deployment.api.emit({ type: 'job:run' })).rejects.toMatchObject({ code: 'unavailable' });
    expect(await server.exited).toBeGreaterThan(0);
    expect(server.stderr).toMatch(/^error: the store .* was deleted, moved or replaced/m);
  });
});

describe('a store in PostgreSQL', () => {
  const deployment = new Deployment('distributed', {
    sharesServers: true,
    without: ['event-store', 'hook-dispatcher', 'watcher', 'command-worker', 'agent-spawner', 'messenger'],
  });
  beforeAll(() => deployment.start());
  afterAll(() => deployment.destroy());

  it('stops its server when it is replaced, before anything more is acknowledged', async () => {
    const [server, schema] = [deployment.running('orchestrator'), deployment.repo.env.HOOKLINE_NAMESPACE];
    const client = await new pg.Client(process.env.SHARED_DATABASE_URL).connect();
    try {
      await client.query(`update ${schema}.settings set value = 'of another store' where name = 'token-key'`);
      await expect(deployment.api.emit({ type: 'job:run' })).rejects.toMatchObject({ code: 'unavailable' });
      expect((await client.query(`select from ${schema}.events where type = 'job:run'`)).rowCount).toBe(0);
    } finally {
      await client.end();
    }
    await until('the server to stop', () => server.hasExited);
    expect(server.stderr).toContain('was deleted, moved or replaced');
  });
});
