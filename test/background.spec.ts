import { cpSync, realpathSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { Hookline } from '#sdk';
import { emptyCluster, TOKEN } from './harness/deployment.js';
import { modesOf } from './harness/in-each-mode.js';
import { isRunning, waitFor } from './harness/processes.js';
import { Repository } from './harness/repository.js';
import { freePort } from './harness/servers.js';
import { until } from './harness/until.js';

const hooks = `[{ trigger: job:run, actions: [{ type: command, command: 'touch began; ${waitFor('go')}; touch ended' }] }]`;

describe.each(modesOf('embedded'))('%s', (mode) => {
  const repo = new Repository();
  const up = ['up', '--detach', '--json', ...(mode === 'embedded' ? [] : ['--cluster'])];

  beforeAll(() => {
    repo.create({ '.hookline/hooks.yaml': hooks });
    Object.assign(repo.env, { HOOKLINE_TOKEN: TOKEN, HOOKLINE_DRAIN_SECONDS: '60' });
    if (mode === 'embedded')
      cpSync(emptyCluster(), repo.path('.git/hookline/data/pglite'), { recursive: true });
  });

  afterAll(async () => {
    await repo.run(['down']);
    // For root it is a link to a folder elsewhere.
    if (mode !== 'embedded')
      rmSync(realpathSync(repo.path('.git/hookline/data/cluster/postgres')), { recursive: true });
    repo.destroy();
  });

  it('refuses an untrusted workspace before it detaches', async () => {
    expect(await repo.run(up)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('is not trusted'),
    });
    expect(repo.has('.git/hookline/data/hookline.log')).toBe(false);
  });

  it('fails with the cause', async () => {
    const env = { HOOKLINE_DATABASE_URL: `postgres://127.0.0.1:${await freePort()}/none` };
    const { exitCode, stderr } = await repo.run([...up, '--trust', '--port=0'], { env });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^error: Hookline did not start: [^]*cannot open PostgreSQL/);
  });

  it('returns when it is ready, logs no link, and lets a running action finish when it is stopped', async () => {
    const { url, pid } = JSON.parse((await repo.run([...up, '--port=0'])).stdout) as {
      url: string;
      pid: number;
    };
    await new Hookline({ url, token: TOKEN }).emit({ type: 'job:run' });
    expect((await repo.run(up)).stderr).toContain(`already running at ${url}, as process ${pid}`);
    await until('the action to begin', () => repo.has('began'));

    const logs = repo.launch(['logs', '--follow']);
    try {
      const first = repo.run(['down', '--json']);
      await logs.says(/stopping; running actions get 60 s/);
      const second = repo.launch(['down']);
      await second.says(/Stopping/);
      repo.write('go', '');
      expect(JSON.parse((await first).stdout)).toEqual({ stopped: true, pids: [pid] });
      expect([await second.exited, isRunning(pid), repo.has('ended')]).toEqual([0, false, true]);
      await logs.says(/Hookline has stopped/);
    } finally {
      await logs.stop();
    }
    expect(logs.stdout).toContain(`Hookline is ready at ${url}`);
    expect(repo.read('.git/hookline/data/hookline.log')).not.toMatch(new RegExp(`hll_|${TOKEN}`));
  });

  it("signals no process that has only come by a dead server's id", async () => {
    const stranger = repo.launch(['logs', '--follow']);
    const record = { pid: stranger.pid, identity: `${stranger.pid} 1`, drainSeconds: 0 };
    repo.write(`.git/hookline/data/running/${stranger.pid}.json`, JSON.stringify(record));
    expect(await repo.run(['down'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^No /) });
    expect(stranger.hasExited).toBe(false);
    await stranger.stop();
  });
});
