import { expect, it } from '@jest/globals';
import { ProjectFiles } from './project-files.js';
import { findCommands } from './toolchains.js';

type Files = Record<string, string>;

const commandsOf = (files: Files) =>
  findCommands(new ProjectFiles(Object.keys(files), (path) => files[path] ?? ''));
const manifest = (fields: object): Files => ({ 'package.json': JSON.stringify(fields) });
const PACKAGE = manifest({ scripts: { test: 'node --test' } });
const PLACEHOLDER = manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } });
const MEMBER = { 'packages/a/package.json': '{ "scripts": { "test": "vitest" } }' };
const UNLOCKED = 'npm install --no-package-lock';
const PNPM = 'pnpm install --frozen-lockfile';
const COMPOSER = 'composer install --no-interaction';
const PIP = 'python3 -m venv .venv && .venv/bin/python -m pip install';
const PYTEST = '.venv/bin/python -m pytest';

it.each<[Files, string[], string | undefined]>([
  [PACKAGE, ['npm test'], UNLOCKED],
  [{ ...PACKAGE, 'package-lock.json': '' }, ['npm test'], 'npm ci'],
  [{ ...PACKAGE, 'pnpm-lock.yaml': '' }, ['pnpm test'], PNPM],
  [{ ...PACKAGE, 'yarn.lock': '__metadata:\n' }, ['yarn test'], 'yarn install --immutable'],
  [{ ...PLACEHOLDER, 'yarn.lock': '' }, [], 'yarn install --frozen-lockfile'],
  [{ ...PLACEHOLDER, 'go.mod': '' }, ['go test ./...'], undefined],
  [{ ...PACKAGE, 'go.mod': '' }, ['npm test', 'go test ./...'], UNLOCKED],
  [
    { ...manifest({}), ...MEMBER, 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': 'packages: [packages/*]' },
    ['pnpm --recursive test'],
    PNPM,
  ],
  [
    { ...manifest({ scripts: { test: 'nx test' } }), 'nx.json': '' },
    ['npx nx run-many --target=test'],
    UNLOCKED,
  ],
  [{ ...PACKAGE, 'nx.json': '' }, ['npm test'], UNLOCKED],
  [{ 'package.json': '{ broken', Makefile: 'all:\ntest: all\n' }, ['make test'], UNLOCKED],
  [{ Makefile: 'test := 1\nlatest:\n' }, [], undefined],
  [{ 'Cargo.toml': '[package]\n[workspace]\n' }, ['cargo test --workspace'], undefined],
  [{ 'composer.json': '{ "scripts": { "test": "phpunit" } }' }, ['composer test'], COMPOSER],
  [{ 'composer.json': '{}', Makefile: 'test:\n', 'phpunit.xml': '' }, ['make test'], COMPOSER],
  [{ 'composer.json': '{}', 'phpunit.xml.dist': '' }, ['vendor/bin/phpunit'], COMPOSER],
  [{ 'My Shop.sln': '', 'a.csproj': '' }, ["dotnet test 'My Shop.sln'"], undefined],
  [{ 'deno.jsonc': '{ /* ours */ "tasks": { "test": "deno test" } }' }, ['deno task test'], undefined],
  [{ Gemfile: '', Rakefile: 'Rake::TestTask.new' }, ['bundle exec rake test'], 'bundle install'],
  [
    { 'pyproject.toml': '[dependency-groups]\ndev = ["pytest"]', 'uv.lock': '' },
    ['uv run pytest'],
    'uv sync --frozen',
  ],
  [
    { 'pyproject.toml': '[project.optional-dependencies]\ntest = ["pytest>=8"]', 'uv.lock': '' },
    ['uv run pytest'],
    'uv sync --frozen --extra test',
  ],
  [
    { 'pyproject.toml': '[project]', 'src/a/a.py': '', 'tests/test_a.py': '' },
    [PYTEST],
    `${PIP} -e . pytest`,
  ],
  [
    { 'pyproject.toml': '[project.optional-dependencies]\ndev = ["pytest"]', Makefile: 'test:\n' },
    [PYTEST],
    `${PIP} -e '.[dev]'`,
  ],
  [
    { 'pyproject.toml': '[broken', 'requirements-dev.txt': 'pytest\r\n' },
    [PYTEST],
    `${PIP} -r requirements-dev.txt`,
  ],
  [
    { 'manage.py': '', 'requirements.txt': '' },
    ['.venv/bin/python manage.py test'],
    `${PIP} -r requirements.txt`,
  ],
  [
    { 'api/go.mod': '', 'web/package.json': PACKAGE['package.json'] as string, 'examples/go.mod': '' },
    ['cd api && go test ./...', 'cd web && npm test'],
    `(cd web && ${UNLOCKED})`,
  ],
])('finds the verify and setup commands of %j', (files, verify, setup) => {
  const found = commandsOf(files);
  expect([found.verify, found.setup?.command]).toEqual([verify, setup]);
});

it('verifies with the scripts that CI runs, unless the test script runs them too', () => {
  const scripts = {
    test: 'npm run tsc && jest',
    tsc: 'a',
    lint: 'a',
    build: 'a',
    typecheck: 'a',
    check: 'a',
  };
  const ci =
    '- run: npm run -s lint && npm run tsc\r\n# npm run typecheck\n- run: npm run check:links; npm run build';
  expect(commandsOf({ ...manifest({ scripts }), '.github/workflows/ci.yml': ci }).verify).toEqual([
    'npm run build',
    'npm run lint',
    'npm test',
  ]);
});

it.each<[Files, boolean]>([
  [manifest({ scripts: { prepare: 'husky' } }), true],
  [manifest({ scripts: { prepare: 'tsc' } }), false],
  [manifest({ dependencies: { shared: 'file:../shared' } }), false],
  [{ ...manifest({ workspaces: [] }), 'a/package.json': '{ "scripts": { "postinstall": "make" } }' }, false],
  [{ ...PACKAGE, 'patches/a.patch': '' }, false],
  [{ ...PACKAGE, 'composer.json': '{}', 'phpunit.xml': '' }, false],
])("names setup's inputs only where the sources cannot change what it installs: %j", (files, hasInputs) => {
  expect(commandsOf(files).setup?.inputs !== undefined).toBe(hasInputs);
});
