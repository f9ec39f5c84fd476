import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Deployment } from './harness/deployment.js';
import { packageManagers } from './harness/package-managers.js';
import { startPostgres } from './harness/servers.js';
import { sessionsOf } from './harness/sessions.js';

/** Real toolchains in the sandbox, with no settings. It needs the npm registry, Cargo, Make, a C compiler and Python. */

const config = {
  roles: { impl: { runner: 'script', permissions: 'edit', worktree: true } },
  runners: { script: { command: `set -e; eval "$(grep '^: ')"` } },
};
const hookline = new Deployment('embedded', {
  sandboxed: true,
  files: {
    '.hookline/config.yaml': JSON.stringify(config),
    'package.json': JSON.stringify({
      private: true,
      dependencies: { ms: '2.1.3' },
      scripts: { test: 'node --test test.cjs' },
    }),
    'test.cjs': "require('node:test')('loads', () => { require('ms'); require('is-number'); });",
    'Cargo.toml': '[package]\nname = "one"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': '#[test]\nfn adds() { assert_eq!(1 + 1, 2); }\n',
    Makefile: 'test:\n\tcc -o one one.c && ./one\n',
    'one.c': '#include <stdio.h>\nint main(void) { puts("made"); }\n',
    'test_one.py': 'import unittest\nclass One(unittest.TestCase):\n  def test(self): pass\n',
    'one.ts': 'const answer: number = 42;\nconsole.log(`answer ${answer}`);\n',
  },
});
const { repo } = hookline;
let tasks = 0;

async function printedBy(line: string) {
  const taskId = `t${tasks++}`;
  await hookline.api.tasks.add({ id: taskId });
  const { error, output } = await sessionsOf(hookline).run({
    role: 'impl',
    taskId,
    prompt: `: ; exec 2>&1; ${line}`,
  });
  expect({ error, refused: output?.refused, printed: output?.stdout }).toEqual({
    printed: expect.any(String),
  });
  return output?.stdout;
}

beforeAll(async () => {
  // The made-up user has the toolchains of the real one, and this machine's certificates.
  for (const [name, value] of Object.entries(process.env))
    if (/CERT|CA_BUNDLE|_PROXY$/.test(name)) repo.env[name] = value;
  Object.assign(repo.env, {
    PATH: `${packageManagers()}:${process.env.PATH}`,
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'),
  });
  await hookline.start();
  repo.commit('Start');
}, 300_000);
afterAll(() => hookline.destroy());

it.each([
  ['npm', 'npm install; npm install is-number; npm test', /pass 1/],
  ['pnpm', 'pnpm install; pnpm add is-number; pnpm test', /pass 1/],
  [
    'Yarn',
    'yarn install --registry https://registry.npmjs.org; yarn add --registry https://registry.npmjs.org is-number; yarn test',
    /pass 1/,
  ],
  ['tsx, which uses a Unix socket', 'npx --yes tsx one.ts', /answer 42/],
  ['Cargo', 'cargo test', /1 passed/],
  ['Make', 'make test', /made/],
  ['Python', 'python3 -m venv .venv; .venv/bin/python -m unittest', /Ran 1 test/],
])('runs %s', async (_, line, printed) => {
  expect(await printedBy(line)).toMatch(printed);
});

it('reaches a PostgreSQL on the host through `ports`', async () => {
  const postgres = await startPostgres();
  try {
    await hookline.api.sandbox.allow({ kind: 'port', value: new URL(postgres.url).port });
    expect(await printedBy(`psql ${postgres.url} -Atc 'select 6 * 7'`)).toBe('42');
  } finally {
    await postgres.stop();
  }
});
