import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { parse } from 'plist';
import { Workspace } from '#workspace';
import { launchd } from './launchd.js';
import { LogFile } from './log-file.js';
import { serviceEnvironment } from './service-environment.js';
import type { ServiceDefinition } from './service-manager.js';
import { systemd } from './systemd.js';

const scratch = mkdtempSync(join(realpathSync(tmpdir()), 'hookline-service-'));
const service: ServiceDefinition = {
  command: ['/opt/my $node/node', '/opt/50% "off"/$hookline', 'up'],
  logPath: '/srv/100% shop/hookline.log',
  environment: { PATH: '/home/zoë/my bin:/50%h\\<&>' },
  privateEnvironment: { KEY: 'a"b$c`d\\e\nf' },
  stopSeconds: 70,
};

function workspaceIn(folder: string): Workspace {
  mkdirSync(join(scratch, folder), { recursive: true });
  return new Workspace(join(scratch, folder));
}

afterAll(() => {
  rmSync(scratch, { recursive: true });
});

it('escapes each setting of a unit as systemd reads it, and keeps the secrets out of it', () => {
  const [unit = '', variables] = Object.values(systemd(workspaceIn('100% shop')).files(service));
  expect(unit).toMatch(/^WorkingDirectory=\/.*\/100%% shop$/m);
  expect(unit.split('\n')).toEqual(
    expect.arrayContaining([
      String.raw`ExecStart="/opt/my $node/node" "/opt/50%% \"off\"/$$hookline" "up"`,
      String.raw`Environment="PATH=/home/zoë/my bin:/50%%h\\<&>"`,
      'StandardOutput=append:/srv/100%% shop/hookline.log',
    ]),
  );
  expect(unit).not.toContain('KEY');
  expect(variables).toBe('KEY="a\\"b\\$c\\`d\\\\e\nf"\n');
});

it.each(['two\nlines', 'space ', 'backslash\\'])('refuses a unit for the folder %j', (folder) => {
  expect(() => systemd(workspaceIn(folder)).files(service)).toThrow('a systemd unit cannot name');
});

it('gives launchd every value as it is', () => {
  const workspace = workspaceIn('R&D <shop>');
  const [agent = ''] = Object.values(launchd(workspace).files(service));
  expect(parse(agent)).toMatchObject({
    WorkingDirectory: workspace.root,
    ProcessType: 'Interactive',
    ProgramArguments: service.command,
    EnvironmentVariables: { ...service.environment, ...service.privateEnvironment },
  });
});

it('names the services of two checkouts apart', () => {
  const [one, other] = ['a/my shop', 'b/my shop'].map((folder) => systemd(workspaceIn(folder)).name);
  expect(one).toMatch(/^hookline-my-shop-[\da-f]{8}\.service$/);
  expect(other).not.toBe(one);
});

it("saves PATH, Hookline's settings and what is named, and lists the credentials that it leaves out", () => {
  const shell = {
    ...{ PATH: '/a:.::bin:/b:/a', XDG_CONFIG_HOME: '/c', EDITOR: 'vi', HOOKLINE_NAMESPACE: 'shop' },
    ...{ ANTHROPIC_API_KEY: 'key', GH_TOKEN: 'token', SLACK_URL: 'url', OPENAI_API_KEY: '' },
  };
  expect(serviceEnvironment(shell, ['GH_TOKEN'], ['SLACK_URL'])).toEqual({
    environment: { PATH: '/a:/b', XDG_CONFIG_HOME: '/c' },
    privateEnvironment: { HOOKLINE_NAMESPACE: 'shop', GH_TOKEN: 'token' },
    leftOut: ['ANTHROPIC_API_KEY', 'SLACK_URL'],
  });
  expect(() => serviceEnvironment(shell, ['KEY=secret'], [])).toThrow(/export KEY, and give only its name$/);
});

it("saves the folders behind fnm's and Homebrew's paths that outlast a reboot and an upgrade", () => {
  const at = (...paths: string[]) => paths.map((path) => join(scratch, path)).join(':');
  for (const folder of ['fnm/v20/bin', 'fnm_multishells', 'Cellar/node@20/20.1/bin', 'opt'])
    mkdirSync(at(folder), { recursive: true });
  symlinkSync(at('fnm/v20'), at('fnm_multishells/41_17'));
  symlinkSync(at('Cellar/node@20/20.1'), at('opt/node@20'));
  const PATH = at('fnm_multishells/41_17/bin', 'Cellar/node@20/20.1/bin', 'Cellar/unlinked/1/bin');
  expect(serviceEnvironment({ PATH }, [], []).environment.PATH).toBe(
    at('fnm/v20/bin', 'opt/node@20/bin', 'Cellar/unlinked/1/bin'),
  );
});

it('reads and rotates a log that is kept where launchd may write', () => {
  const [log, elsewhere] = [new LogFile({ dataDir: scratch }), join(scratch, 'Library/Logs/shop.log')];
  writeFileSync(log.path, 'before\n');
  log.keepAt(elsewhere);
  log.keepAt(elsewhere);
  log.rotateIfFull(1);
  writeFileSync(elsewhere, 'after\n', { flag: 'a' });
  expect(log.latest(5).lines).toEqual(['before', 'after']);
});
