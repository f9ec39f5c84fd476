import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { PACKAGE_DIR } from '#workspace';
import { launchBrowser, visit } from './harness/browser.js';
import { Program } from './harness/program.js';
import { Repository } from './harness/repository.js';

/** Hookline as a stranger gets it: packed, and installed with none of its development dependencies into a project elsewhere. */

const project = new Repository();
const options = { cwd: project.root, env: project.env, extendEnv: false };
const installed = project.path('node_modules/.bin/hookline');
const hookline = (...args: string[]) => execa(installed, args, options);
let packed: string[];
let server: Program | undefined;

beforeAll(async () => {
  project.create({ 'package.json': '{ "type": "module" }', '.gitignore': 'node_modules' });
  // From a copy, since npm 10 builds again when it packs, and other tests are running the build.
  const copy = join(project.scratch, 'checkout');
  cpSync(PACKAGE_DIR, copy, { recursive: true, filter: (path) => !/\/(node_modules|\.git)$/.test(path) });
  symlinkSync(join(PACKAGE_DIR, 'node_modules'), join(copy, 'node_modules'));
  const { stdout } = await execa({ cwd: copy })`npm pack --ignore-scripts --silent`;
  const tarball = join(copy, stdout.trim().split('\n').at(-1) ?? '');
  packed = (await execa({ lines: true })`tar -tzf ${tarball}`).stdout;
  await execa({ cwd: project.root })`npm install --prefer-offline --no-audit --no-fund ${tarball}`;
}, 400_000);

afterAll(async () => {
  await server?.stop('SIGKILL');
  project.destroy();
});

it('holds the program, the dashboard with its licences, and no tests', () => {
  expect(packed).toEqual(
    expect.arrayContaining(['package/LICENSE', 'package/dist/apps/dashboard/licences.md']),
  );
  expect(packed.filter((path) => /\.spec\.|\/(test|bench|fixtures)\/|tsbuildinfo/.test(path))).toEqual([]);
});

it('takes a reader of "Getting started" to a first hook, and to the dashboard', async () => {
  const guide = readFileSync(join(PACKAGE_DIR, 'docs/getting-started.md'), 'utf8');
  const [, hooks = '', commands = ''] = /```yaml\n(.*?)```.*?```sh\n(.*?)```/s.exec(guide) ?? [];
  await hookline('init');
  project.write('.hookline/hooks.yaml', hooks);
  server = new Program('up', [installed, 'up', '--port', '0'], options);
  await server.says(/Dashboard: /);

  const env = { ...project.env, PATH: `${project.path('node_modules/.bin')}:${project.env.PATH}` };
  const { stdout, stderr } = await execa('sh', ['-c', commands], { ...options, env });
  expect(stderr).toMatch(/has-changelog.*CHANGELOG\.md/s);
  expect(stdout).toMatch(/Task 001 is in-review.*The login form is in review/s);

  const browser = await launchBrowser();
  try {
    const { page, mishaps } = await visit(browser, /http\S+#\S+/.exec(server.stdout)?.[0] ?? '');
    await page.getByRole('link', { name: 'has-changelog on 001' }).waitFor();
    expect(mishaps).toEqual([]);
  } finally {
    await browser.close();
  }
});

it('has an SDK whose types hold, and which finds that server', async () => {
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

it('has a demo that works a workflow through a rejection, a verification and an approval', async () => {
  expect((await hookline('demo')).stdout).toMatch(
    /small scripts.*✓ verify.*task:rejected.*is done and committed.*WF-1 is completed.*tag: v1.*docs\/tasks\/done\/003-thanks.md/s,
  );
});
