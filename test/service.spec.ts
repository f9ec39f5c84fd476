import { existsSync, readFileSync, statSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Repository } from './harness/repository.js';

/** The service managers here only write down how they were called, so that no test can reach the real one. */

const repo = new Repository();
const cwd = repo.path('my 100% shop');
const env = { PATH: `${repo.path('bin')}:.:${process.env.PATH}`, HOOKLINE_TOKEN: 'admin-secret' };
const service = (...args: string[]) => repo.run(['service', ...args, '--json'], { cwd, env });

function manager(script: string): void {
  for (const name of ['systemctl', 'launchctl'])
    repo.script(`bin/${name}`, `echo "$*" >> '${repo.path('calls')}'\n${script}`);
}

beforeAll(() => {
  repo.create({ 'my 100% shop/.hookline/config.yaml': '' });
});

afterAll(() => {
  repo.destroy();
});

it('says what could not be run, and leaves a service that only its owner can read', async () => {
  manager('echo no manager here >&2; exit 1');
  const { exitCode, stdout, stderr } = await service('install', '--trust', '--port=0');
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/ctl .*" failed: no manager here\nThe service is written, but not started/);

  const { path } = JSON.parse(stdout) as { path: string };
  expect(statSync(path).mode & 0o777).toBe(0o600);
  const text = readFileSync(path, 'utf8');
  expect(text).toContain(`${repo.path('bin')}:/`);
  expect(text).toContain('--port=0');
  expect(text).not.toContain('--trust');
});

it('gives the cause when the server that the manager starts fails', async () => {
  const log = `'${repo.path('.git/hookline/folders/my 100%25 shop/data/hookline.log')}'`;
  manager(`case "$*" in *restart*|bootstrap*) echo 'error: the port is taken' >> ${log};; esac`);
  expect((await service('install')).stderr).toContain(
    'Hookline did not start: the port is taken\nThe service tries again',
  );
});

it('stops the service and removes it, once', async () => {
  const { name, path, removed } = JSON.parse((await service('uninstall')).stdout) as Record<string, string>;
  expect([removed, existsSync(path as string)]).toEqual([true, false]);
  expect(repo.lines('calls').at(-1)).toMatch(new RegExp(`(disable --now |bootout gui/\\d+/)${name}$`));
  expect(JSON.parse((await service('uninstall')).stdout)).toMatchObject({ removed: false });
});
