import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import { LandingSteps } from './harness/landing-steps.js';
import { packageManagers } from './harness/package-managers.js';
import { Repository } from './harness/repository.js';

/** Two tasks each add a dependency with the real tool. It needs the npm registry, and Cargo, Go and uv, whose packages are local. */

const PACKAGE = { 'package.json': '{\n  "name": "shop",\n  "private": true\n}\n' };

const LOCAL = ['mid', 'pay', 'tax'];
const crate = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
const project = (name: string) => `[project]\nname = "${name}"\nversion = "0.1.0"\ndependencies = []\n`;
const vendored = (filesOf: (name: string) => Record<string, string>) =>
  Object.fromEntries(
    LOCAL.flatMap((name) =>
      Object.entries(filesOf(name)).map(([path, text]) => [`vendor/${name}/${path}`, text]),
    ),
  );

/** A module proxy is a folder of files. */
const PUBLISH_MODULES = `for name in ${LOCAL.join(' ')}; do
  at=$0/example.com/$name/@v; mkdir -p $at; echo v1.0.0 > $at/list; echo '{"Version":"v1.0.0"}' > $at/v1.0.0.info
  echo "module example.com/$name" > $at/v1.0.0.mod
  git archive -o $at/v1.0.0.zip --add-virtual-file="example.com/$name@v1.0.0/a.go:package $name" $(git mktree < /dev/null)
done`;

type Tool = { lock: string; files: Record<string, string>; add: string; names: string[]; check: string };

const TOOLS: Tool[] = [
  {
    lock: 'pnpm-lock.yaml',
    files: PACKAGE,
    add: 'pnpm add',
    names: ['ms', 'is-even', 'is-glob'],
    check: 'pnpm install --frozen-lockfile',
  },
  {
    lock: 'yarn.lock',
    files: { ...PACKAGE, '.yarnrc': 'registry "https://registry.npmjs.org"\n' },
    add: 'yarn add',
    names: ['ms', 'is-even', 'is-glob'],
    check: 'yarn install --frozen-lockfile',
  },
  {
    lock: 'Cargo.lock',
    files: {
      ...{ 'Cargo.toml': crate('shop'), 'src/lib.rs': '' },
      ...vendored((name) => ({ 'Cargo.toml': crate(name), 'src/lib.rs': '' })),
    },
    add: 'add() { cargo add --path vendor/$1; cargo update --workspace; }; add',
    names: LOCAL,
    check: 'cargo fetch --locked',
  },
  {
    lock: 'go.sum',
    files: { 'go.mod': 'module shop\n\ngo 1.21\n' },
    add: `add() { printf 'package shop\\nimport _ "example.com/%s"\\n' $1 > $1.go; go mod tidy; }; add`,
    names: LOCAL,
    check: 'go build -mod=readonly ./...',
  },
  {
    lock: 'uv.lock',
    files: {
      'pyproject.toml': project('shop'),
      ...vendored((name) => ({ 'pyproject.toml': project(name) })),
    },
    add: 'add() { uv add --no-sync --no-workspace ./vendor/$1; }; add',
    names: LOCAL,
    check: 'uv lock --locked',
  },
];

process.env.PATH = `${packageManagers()}:${process.env.PATH}`;
let repo: Repository;
afterEach(() => {
  repo.destroy();
});

it.each(TOOLS)(
  'resolves a conflict in $lock',
  async ({ lock, files, add, names: [first, ...names], check }) => {
    repo = new Repository().create({ ...files, '.gitignore': 'node_modules\n' });
    execaSync('sh', ['-ec', PUBLISH_MODULES, repo.path('../modules')], { cwd: repo.root });
    const RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
    for (const env of [process.env, repo.env])
      Object.assign(env, {
        RUSTUP_HOME,
        GOPROXY: `file://${repo.path('../modules')}`,
        GOSUMDB: 'off',
        GOFLAGS: '-modcacherw',
      });
    execaSync('sh', ['-ec', `${add} ${first}`], { cwd: repo.root, env: process.env });
    repo.commit('Start');
    const queue = new LandingSteps(repo);
    const entries = [];
    for (const [index, name] of names.entries())
      entries.push(await queue.entry(`t${index}`, `${add} ${name}`));
    queue.verifyWith(check);
    const { merged, conflicts, failure } = await queue.verify(...entries);
    expect({ conflicts, failure, merged }).toMatchObject({
      ...{ conflicts: [], failure: undefined },
      merged: [{ subject: 't0' }, { findings: [{ kind: 'rewritten-file', file: lock }] }],
    });
    const written = repo.git('show', `${merged[1]?.commitHash}:${lock}`);
    expect(names.filter((name) => written.includes(name))).toEqual(names);
  },
);
