import type { ProjectFiles, Toolchain } from './project-files.js';

type Table = Record<string, unknown>;
interface Manifest {
  packageManager: unknown;
  workspaces: unknown;
  scripts: Table | null;
  dependencies: Table;
  devDependencies: Table;
}

const LOCK_FILES = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
type Manager = keyof typeof LOCK_FILES;
const MANAGERS = Object.keys(LOCK_FILES) as Manager[];

/** `frozen` leaves the lock file as it is, and `unlocked` writes none. `each` tests every package of a workspace. */
const COMMANDS = {
  npm: {
    frozen: 'npm ci',
    unlocked: 'npm install --no-package-lock',
    exec: 'npx',
    each: 'npm test --workspaces --if-present',
  },
  pnpm: {
    frozen: 'pnpm install --frozen-lockfile',
    unlocked: 'pnpm install --no-lockfile',
    exec: 'pnpm exec',
    each: 'pnpm --recursive test',
  },
  yarn: {
    frozen: 'yarn install --frozen-lockfile',
    unlocked: 'yarn install --no-lockfile',
    exec: 'yarn',
    each: 'yarn workspaces run test',
  },
  berry: {
    frozen: 'yarn install --immutable',
    unlocked: 'yarn install --no-immutable',
    exec: 'yarn',
    each: 'yarn workspaces foreach --all run test',
  },
  bun: {
    frozen: 'bun install --frozen-lockfile',
    unlocked: 'bun install --no-save',
    exec: 'bunx',
    each: "bun run --filter '*' test",
  },
};

/** In the order in which they run: the others often need what `build` writes. */
const CHECKS = ['build', 'lint', 'typecheck', 'type-check', 'check-types', 'check:types', 'tsc', 'check'];
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepublish', 'prepare'];
const HUSKY: unknown[] = ['husky', 'husky install'];
const INSTALL_SETTINGS = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml', 'bunfig.toml'];

/** `ci` is the text of the project's CI files. */
export function nodeToolchain(files: ProjectFiles, ci: string): Toolchain | undefined {
  if (!files.find('package.json')) return undefined;
  const manifest = files.json<Manifest>('package.json');
  const declared = String(manifest.packageManager);
  const manager =
    MANAGERS.find((name) => declared.startsWith(`${name}@`)) ??
    MANAGERS.find((name) => files.find(...LOCK_FILES[name])) ??
    'npm';
  const lock = files.find(...LOCK_FILES[manager]);
  const isBerry = /^yarn@(?!1\.)/.test(declared) || /^__metadata:/m.test(files.text('yarn.lock'));
  const commands = COMMANDS[manager === 'yarn' && isBerry ? 'berry' : manager];
  const isWorkspace =
    manifest.workspaces !== undefined || /^packages:/m.test(files.text('pnpm-workspace.yaml'));
  const manifestPaths = isWorkspace ? ['package.json', '**/package.json'] : ['package.json'];
  const manifests = files.matching(...manifestPaths).map((path) => files.json<Manifest>(path));

  const script = testScriptOf(manifest);
  // `nx test` tests one project, and `nx affected` only those that differ from the main branch.
  const needsNx = script ? /^nx (test|affected)/.test(script) : files.find('**/*.{spec,test}.*');
  let test: string | undefined;
  if (files.find('nx.json') && needsNx) test = `${commands.exec} nx run-many --target=test`;
  else if (script) test = manager === 'bun' ? 'bun run test' : `${manager} test`;
  else if (manifests.some(testScriptOf)) test = commands.each;

  const checks = CHECKS.filter((name) => manifest.scripts?.[name] && runs(ci, name) && !runs(script, name));
  const isFromSources =
    manifests.some(installsFromSources) || files.find('binding.gyp', '.pnpmfile.*', '{,.yarn/}patches/*');
  return {
    file: lock ?? 'package.json',
    test,
    checks: checks.map((name) => `${manager} run ${name}`),
    setup: lock ? commands.frozen : commands.unlocked,
    inputs: isFromSources ? undefined : [...manifestPaths, ...(lock ? [lock] : []), ...INSTALL_SETTINGS],
    generates: ['node_modules/'],
  };
}

/** The script that `npm init` writes only fails. */
function testScriptOf({ scripts }: Partial<Manifest>): string {
  const script = scripts?.test;
  return typeof script === 'string' && !script.includes('no test specified') ? script.trim() : '';
}

function runs(text: string, script: string): boolean {
  const call = String.raw`\b(npm|pnpm|yarn|bun|turbo|node)( +(run|run-script|-[\w-]+))* +${script}(?![\w:-])`;
  return new RegExp(`^[^#\n]*${call}`, 'm').test(text);
}

/** Husky's script only installs git hooks. Prisma's own script generates code from the project's schema. */
function installsFromSources({ scripts, dependencies, devDependencies }: Partial<Manifest>): boolean {
  const needed = Object.entries({ ...dependencies, ...devDependencies });
  return (
    INSTALL_SCRIPTS.some((name) => scripts?.[name] && !HUSKY.includes(scripts[name])) ||
    needed.some(([name, version]) => name === 'prisma' || /^(file:|\.)/.test(String(version)))
  );
}
