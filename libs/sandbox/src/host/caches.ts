import { existsSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import type { Variables } from '#contracts/task-environment';
import { workspaceKey } from '#workspace';
import type { Workspace } from '#workspace';

/** The user's own caches are not used, since the user's own terminal runs what is in them. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  PNPM_HOME: 'pnpm',
  pnpm_config_store_dir: 'pnpm/store',
  YARN_GLOBAL_FOLDER: 'yarn',
  COREPACK_HOME: 'corepack',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  CARGO_HOME: 'cargo',
  GOMODCACHE: 'go/mod',
  GOCACHE: 'go/build',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
  COMPOSER_CACHE_DIR: 'composer',
  PUB_CACHE: 'pub',
  HEX_HOME: 'hex',
  CCACHE_DIR: 'ccache',
};

/** What the sandbox sets for the tools in it, for a program that passes on only the variables that it is told to. */
export const SANDBOX_VARIABLES = [
  ...Object.keys(CACHES),
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  ...['TMPDIR', 'NODE_USE_ENV_PROXY', 'YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY', 'MAVEN_OPTS', 'GRADLE_OPTS'],
];

/** Browsers come from hosts that are no registries, so a task uses those that the user has. */
const BROWSERS = {
  PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright',
  PUPPETEER_CACHE_DIR: 'puppeteer',
  CYPRESS_CACHE_FOLDER: 'Cypress',
};

/** What Hookline keeps on this machine for one workspace's sandboxes. All of it can be deleted. */
export function cacheFolderOf(workspace: Workspace): string {
  return join(envPaths('hookline', { suffix: '' }).cache, workspaceKey(workspace));
}

/** A variable with no value is one to remove: it would send a tool to a cache that it cannot write to. */
export function cacheVariables(caches: string, env: Variables, home: string): Variables {
  const usersCaches = env.XDG_CACHE_HOME ?? join(home, '.cache');
  const browsers = Object.entries(BROWSERS)
    .map(([name, folder]) => [name, join(usersCaches, folder)] as const)
    .filter(([name, path]) => env[name] === undefined && existsSync(path));
  return {
    ...{ NPM_CONFIG_CACHE: undefined, YARN_CACHE_FOLDER: undefined },
    ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(caches, folder)])),
    ...Object.fromEntries(browsers),
  };
}
