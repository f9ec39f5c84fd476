import { parse } from 'jsonc-parser';

export interface Toolchain {
  /** The file at the workspace's root that marks this kind of project. A package manager also needs `package.json`. */
  file: string;
  test: string;
  setup?: string;
  /** Patterns for what `setup` and `test` write, which must not be committed with a task. */
  generates: string[];
}

export type ReadFile = (name: string) => Promise<string | undefined>;

const NODE = ['node_modules/'];
const PYTHON = ['__pycache__/', '.venv/', '*.egg-info/'];
const GRADLE = ['.gradle/', 'build/'];
const TARGET = ['target/'];

/** Each setup leaves the lock file as it is, and writes none. */
const PACKAGE_MANAGERS: Toolchain[] = [
  { file: 'pnpm-lock.yaml', test: 'pnpm test', setup: 'pnpm install --frozen-lockfile', generates: NODE },
  { file: 'yarn.lock', test: 'yarn test', setup: 'yarn install --frozen-lockfile', generates: NODE },
  { file: 'bun.lock', test: 'bun run test', setup: 'bun install --frozen-lockfile', generates: NODE },
  { file: 'bun.lockb', test: 'bun run test', setup: 'bun install --frozen-lockfile', generates: NODE },
  { file: 'package-lock.json', test: 'npm test', setup: 'npm ci', generates: NODE },
  { file: 'package.json', test: 'npm test', setup: 'npm install --no-package-lock', generates: NODE },
];

const OTHERS: (Toolchain & { holds?: RegExp })[] = [
  { file: 'Cargo.toml', test: 'cargo test', generates: TARGET },
  { file: 'go.mod', test: 'go test ./...', generates: [] },
  { file: 'uv.lock', test: 'uv run pytest', setup: 'uv sync --frozen', generates: PYTHON },
  { file: 'poetry.lock', test: 'poetry run pytest', setup: 'poetry install', generates: PYTHON },
  { file: 'mvnw', test: './mvnw test', generates: TARGET },
  { file: 'pom.xml', test: 'mvn test', generates: TARGET },
  { file: 'gradlew', test: './gradlew test', generates: GRADLE },
  { file: 'build.gradle', test: 'gradle test', generates: GRADLE },
  { file: 'build.gradle.kts', test: 'gradle test', generates: GRADLE },
  { file: 'mix.exs', test: 'mix test', setup: 'mix deps.get', generates: ['_build/', 'deps/'] },
  { file: 'Package.swift', test: 'swift test', generates: ['.build/'] },
  { file: '.rspec', test: 'bundle exec rspec', setup: 'bundle install', generates: [] },
  { file: 'Makefile', holds: /^test *:(?!=)/m, test: 'make test', generates: [] },
  { file: 'pytest.ini', test: 'python3 -m pytest', generates: PYTHON },
  { file: 'pyproject.toml', test: 'python3 -m pytest', generates: PYTHON },
  { file: 'requirements.txt', holds: /^pytest\b/m, test: 'python3 -m pytest', generates: PYTHON },
];

export async function findToolchain(read: ReadFile): Promise<Toolchain | undefined> {
  const candidates: typeof OTHERS = hasTestScript(await read('package.json')) ? PACKAGE_MANAGERS : OTHERS;
  for (const { holds = /^/, ...toolchain } of candidates) {
    const text = await read(toolchain.file);
    if (text !== undefined && holds.test(text)) return toolchain;
  }
  return undefined;
}

/** The script that `npm init` writes only fails. */
function hasTestScript(manifest = ''): boolean {
  const script = (parse(manifest) as { scripts?: { test?: unknown } } | null | undefined)?.scripts?.test;
  return typeof script === 'string' && script.trim() !== '' && !script.includes('no test specified');
}
