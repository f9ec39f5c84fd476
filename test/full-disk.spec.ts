import { afterAll, expect, it } from '@jest/globals';
import { collect } from '#sdk';
import { Deployment } from './harness/deployment.js';
import { Program } from './harness/program.js';
import { BIN } from './harness/repository.js';
import { until } from './harness/until.js';

const hookline = new Deployment('embedded');
let limited: Program | undefined;

afterAll(async () => {
  await limited?.stop('SIGKILL');
  await hookline.destroy();
});

/** `up`, unable to write past this point of any file. A new store has written about 9 MiB of its write-ahead log. */
function upWithFileLimit(mebibytes: number): Program {
  const { repo, api } = hookline;
  const up = [process.execPath, BIN, 'up', '--port', new URL(api.connection.url).port];
  const script = `ulimit -f ${mebibytes * 1024} && exec "$@"`;
  return new Program('up', ['bash', '-c', script, 'bash', ...up], { cwd: repo.root, env: repo.env });
}

it('exits with the cause when the embedded store cannot write, and has lost nothing at the next start @slow', async () => {
  const { api } = await hookline.start();
  const startAgain = await hookline.stopAll();
  const cause = /^error: the embedded store in .*pglite has stopped: .*File too large; if its disk is full/m;

  const up = (limited = upWithFileLimit(11));
  await up.says(/is ready at/);
  const acknowledged: string[] = [];
  const fill = async () => {
    for (;;) {
      const data = { noise: Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString('base64') };
      acknowledged.push((await api.emit({ type: 'disk:filled', data })).id);
    }
  };
  const refusal = fill().catch((error: unknown) => error);
  await until('the server to exit', () => up.hasExited);
  expect(await refusal).toMatchObject({ code: 'unavailable' });
  expect(await up.exited).toBe(1);
  expect(up.stderr).toMatch(cause);

  const stillLimited = (limited = upWithFileLimit(1));
  await until('the start to fail', () => stillLimited.hasExited);
  expect(await stillLimited.exited).toBe(1);
  expect(stillLimited.stderr).toMatch(cause);

  await startAgain();
  const { items } = await collect((page) => api.events.list({ ...page, type: 'disk:filled' }));
  expect(acknowledged).not.toEqual([]);
  expect(items.map(({ id }) => id).slice(0, acknowledged.length)).toEqual(acknowledged);
});
