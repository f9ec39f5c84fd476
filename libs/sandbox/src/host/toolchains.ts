import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Variables } from '#contracts/task-environment';
import { PACKAGE_DIR } from '#workspace';
import { isWithin } from '../paths.js';
import { follow } from './links.js';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Where version managers keep what their shims start. None of these folders holds a credential. */
const IN_HOME = words(`
  .nvm .fnm .volta .nodenv .rustup .pyenv .rbenv .rvm .goenv .jenv .asdf .tool-versions .sdkman .ghcup .gem/ruby
  .local/share/fnm .local/share/mise .local/share/uv/python .local/share/gem/ruby .local/share/pnpm/global
  .config/mise/config.toml .config/git/ignore .config/git/attributes`);

/** The variables that name a toolchain's folder, or a file that it reads. */
const NAMES_PATH = new RegExp(
  `^(${words(String.raw`
    (NVM|FNM|ASDF|ASDF_DATA|MISE_DATA|SDKMAN)_DIR (VOLTA|RUSTUP|JAVA|JDK|GRAALVM|KOTLIN|MAVEN|GRADLE|GEM|ANDROID)_HOME
    (PYENV|RBENV|DOTNET|FLUTTER|ANDROID_SDK)_ROOT GOROOT VIRTUAL_ENV CONDA_PREFIX HOMEBREW_PREFIX CHROME_BIN
    PLAYWRIGHT_BROWSERS_PATH (PUPPETEER_CACHE_DIR|CYPRESS_CACHE_FOLDER) (NIX_)?SSL_CERT_(FILE|DIR) \w+_CA_BUNDLE
    NODE_EXTRA_CA_CERTS GIT_SSL_CA(INFO|PATH) PIP_CERT NPM_CONFIG_CAFILE`).join('|')})$`,
  'i',
);

/** These hold thousands of links, and all lead to the system's own folders. */
const SYSTEM_PROGRAMS = ['/usr/bin', '/usr/sbin', '/bin', '/sbin'];

/** What must be readable for the programs on PATH, and Hookline's own, to run. */
export function toolchainPaths(env: Variables, home: string): string[] {
  const folders = new Set((env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder)));
  const named = Object.entries(env).flatMap(([name, value = '']) =>
    NAMES_PATH.test(name) && isAbsolute(value) ? value : [],
  );
  const paths = [
    ...[...folders].flatMap((folder) => (SYSTEM_PROGRAMS.includes(folder) ? [] : folderPaths(folder, home))),
    ...IN_HOME.map((path) => join(home, path)),
    ...named,
    ...programPaths(process.execPath, home),
    ...['bin', 'dist', 'package.json', 'node_modules'].map((name) => join(PACKAGE_DIR, name)),
    ...packagesAround(PACKAGE_DIR),
  ];
  return paths.filter((path) => !isWithin(home, path));
}

/** A program, with what was installed along with it. */
export function programPaths(program: string, home: string): string[] {
  const real = follow(program)?.real;
  if (real === undefined) return [];
  return [program, ...packagesAround(real), ...installationAround(dirname(real), home)];
}

function folderPaths(folder: string, home: string): string[] {
  const real = follow(folder)?.real;
  if (real === undefined) return [];
  const linked = linksIn(folder).filter(isProgram);
  return [folder, ...installationAround(real, home), ...linked.flatMap((each) => programPaths(each, home))];
}

/**
 * A folder with `bin` and `lib` is taken for an installation, unless it is a project, or holds the user's other files
 * as `~/.local` does. A tool that has only `bin`, as `~/.docker` has, keeps its sign-in beside that.
 */
function installationAround(bin: string, home: string): string[] {
  const prefix = dirname(bin);
  if (basename(bin) !== 'bin' || existsSync(join(prefix, '.git'))) return [];
  const libraries = ['lib', 'libexec'].map((name) => join(prefix, name)).filter((path) => existsSync(path));
  const isShared = isWithin(home, prefix) || prefix === join(home, '.local');
  return isShared || libraries.length === 0 ? libraries : [prefix];
}

function packagesAround(path: string): string[] {
  return /^.*?\/node_modules(?=\/)/.exec(path) ?? [];
}

function linksIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []));
  } catch {
    return [];
  }
}

function isProgram(link: string): boolean {
  const real = follow(link)?.real;
  const stats = real === undefined ? undefined : statSync(real);
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}
