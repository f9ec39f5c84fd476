import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { PACKAGE_DIR, VERSION } from '#workspace';
import { launchBrowser, visit } from './harness/browser.js';
import { Program } from './harness/program.js';
import { Repository } from './harness/repository.js';

/** Hookline as a stranger gets it: packed, and installed with none of its development dependencies into a project elsewhere. */

const manifest = JSON.parse(readFileSync(join(PACKAGE_DIR, 'package.json'), 'utf8')) as object;
const project = new Repository();
const options = { cwd: project.root, env: project.env, extendEnv: false };
const installed = project.path('node_modules/.bin/hookline');
const hookline = (...args: string[]) => execa(installed, args, options);
let packed: string[];
let server: Program | undefined;

beforeAll(async () => {
  project.create({ 'package.json': '{ "type": "module" }', '.gitignore': 'node_modules' });
  // From a copy without scripts, since npm 10 would build again when it packs.
  const copy = join(project.scratch, 'checkout');
  cpSync(PACKAGE_DIR, copy, {
    recursive: true,
    filter: (path) => !/\/(node_modules|\.git)$|\.cache$/.test(path),
  });
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  writeFileSync(join(copy, 'dist/bundle/left-by-a-run.cache'), '');
  const { stdout } = await execa({ cwd: copy })`npm pack --ignore-scripts --silent`;
  const tarball = join(copy, stdout.trim().split('\n').at(-1) ?? '');
  packed = (await execa({ lines: true })`tar -tzf ${tarball}`).stdout;
  await execa({ cwd: project.root })`npm install --prefer-offline --no-audit --no-fund ${tarball}`;
}, 400_000);

afterAll(async () => {
  await server?.stop('SIGKILL');
  project.destroy();
});

it('holds the program, the dashboard with its licences, and no tests @slow', () => {
  expect(packed).toEqual(
    expect.arrayContaining([
      'package/LICENSE',
      'package/dist/bundle/licences.md',
      'package/dist/apps/dashboard/licences.md',
    ]),
  );
  expect(
    packed.filter((path) => /\.spec\.|\/(test|bench|fixtures)\/|tsbuildinfo|\.cache$/.test(path)),
  ).toEqual([]);
});

it('takes less than 175 MB @slow', async () => {
  const { stdout } = await execa('du', ['-sk', 'node_modules'], options);
  expect(parseInt(stdout) * 1024).toBeLessThan(175e6);
});

it('can load every file of the bundle, and all that its exports load on demand @slow', async () => {
  project.write(
    'load.mjs',
    `import { readdirSync } from 'node:fs';
    import { createRequire } from 'node:module';
    await import('hookline/nestjs');
    await import('./node_modules/hookline/dist/libs/sdk/src/handle.js');
    const require = createRequire(import.meta.resolve('hookline'));
    require.resolve('eventsource-parser');
    const bundle = process.cwd() + '/node_modules/hookline/dist/bundle/';
    const isWanted = (file) => file.endsWith('.cjs') && /^agent-hook\\b/.test(file) === (process.argv[2] === 'agents');
    for (const file of readdirSync(bundle).filter(isWanted)) require(bundle + file);`,
  );
  expect((await execa(process.execPath, ['load.mjs', '--version'], options)).stdout).toBe(VERSION);
  // The entry of `agents hook` answers a call as it loads, and then exits.
  const asHook = await execa(process.execPath, ['load.mjs', 'agents', 'hook', 'claude'], {
    ...options,
    input: '{}',
  });
  expect(asHook.stderr).toBe('');
});

it('takes a reader of "Getting started" to a first hook, and to the dashboard @slow', async () => {
  const guide = readFileSync(join(PACKAGE_DIR, 'docs/getting-started.md'), 'utf8');
  const [, hooks = '', commands = ''] = /```yaml\n(.*?)```.*?```sh\n(.*?)```/s.exec(guide) ?? [];
  await hookline('init');
  project.write('.hookline/hooks.yaml', hooks);
  project.write('.hookline/config.yaml', project.read('.hookline/config.yaml').replace(/^autostart.*/m, ''));
  server = new Program('up', [installed, 'up', '--port', '0'], options);
  await server.says(/Dashboard: /);

  const env = { ...project.env, PATH: `${project.path('node_modules/.bin')}:${project.env.PATH}` };
  const { stdout, stderr } = await execa('sh', ['-c', commands], { ...options, env });
  expect(stderr).toMatch(/has-changelog.*CHANGELOG\.md/s);
  expect(stdout).toMatch(/Task 001 is in-review.*The login form is in review/s);

  const browser = await launchBrowser();
  try {
    const { page, mishaps } = await visit(browser, /http\S+#\S+/.exec(server.stdout)?.[0] ?? '');
    await page.getByRole('link', { name: 'Executions', exact: true }).click();
    await page.getByRole('link', { name: 'has-changelog' }).first().waitFor();
    expect(mishaps).toEqual([]);
  } finally {
    await browser.close();
  }
});

it('has an SDK whose types hold, and which finds that server @slow', async () => {
  project.write(
    'use.ts',
    `import { connect } from 'hookline';
    const hookline = await connect();
    const { status } = await hookline.tasks.approve('001');
    // @ts-expect-error There is no such status.
    if (status === 'finished') throw new Error(status);
    console.log((await hookline.events.list({ type: 'task:approved' })).items[0]?.user, status);`,
  );
  const flags = [
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    '--typeRoots',
    join(PACKAGE_DIR, 'node_modules/@types'),
    '--types',
    'node',
  ];
  await execa(join(PACKAGE_DIR, 'node_modules/.bin/tsc'), [...flags, 'use.ts'], options);
  expect((await execa(process.execPath, ['use.js'], options)).stdout).toBe('Zoë Tester done');
});

it('has a demo that lands a plan through a failed merge, a usage limit, a question and a shortcut @slow', async () => {
  const { stdout } = await hookline('demo');
  expect(stdout).toMatch(/small scripts.*Which currency\?.*6 landed, nothing needs you.*The tests pass/s);
  for (const part of ['parked at a usage limit', 'goes back: src/receipt.mjs', 'shop/T006 is held for you'])
    expect(stdout).toContain(part);
});
