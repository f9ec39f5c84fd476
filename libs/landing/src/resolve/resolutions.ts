import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Landing } from '#contracts';

/** How the queue resolves a conflict in one file, where that has one right answer. */
export type Resolution = { how: 'both' | 'changelog' | 'json' | 'dependencies' } | Rewrite;

/** A command writes the file again, once all other files are merged. */
export interface Rewrite {
  how: 'command';
  command: string;
  /** From the repository's top. */
  folder: string;
  /** What the command finds: the file with its conflicts marked, the target's, or the lines of both sides. */
  from: 'marked' | 'target' | 'both';
  /** The tool starts from the target's file, so the task's change to it counts only if a manifest asks for it too. */
  manifest?: string;
  /** Other files in `folder` that the command may correct. */
  also?: string[];
}

const CHANGELOG = /^(change(log|s)|news|history|release.?notes)(\.(md|rst|txt|adoc))?$/i;
const DEPENDENCY_LIST = /^(Cargo\.toml|pyproject\.toml|go\.mod|Gemfile|.*requirements.*\.(txt|in))$/;

const NPM = 'npm install --package-lock-only --ignore-scripts --no-audit --no-fund';
const YARN =
  'case $(yarn --version) in 1.*) yarn install --ignore-scripts --non-interactive;; *) yarn install --mode=update-lockfile --no-immutable;; esac';

/** npm, pnpm and Yarn merge a marked file themselves, and so keep the versions that each side has pinned. */
const LOCK_FILES = new Map<string, Omit<Rewrite, 'how' | 'folder'>>([
  ['package-lock.json', { command: NPM, from: 'marked' }],
  ['npm-shrinkwrap.json', { command: NPM, from: 'marked' }],
  [
    'pnpm-lock.yaml',
    { command: 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts', from: 'marked' },
  ],
  ['yarn.lock', { command: YARN, from: 'marked' }],
  ['Cargo.lock', { command: 'cargo update --workspace', from: 'target', manifest: 'Cargo.toml' }],
  ['uv.lock', { command: 'uv lock', from: 'target', manifest: 'pyproject.toml' }],
  // `go mod tidy` would also drop what the project does not import yet.
  ['go.sum', { command: 'go list -mod=mod -deps -test ./... > /dev/null', from: 'both', also: ['go.mod'] }],
]);

/** `path` and `prefix`, the workspace's folder, are from the repository's top. The last glob that matches counts. */
export function resolutionOf(
  path: string,
  prefix: string,
  given: Landing['resolve'] = {},
): Resolution | undefined {
  const inWorkspace = posix.relative(`/${prefix}`, `/${path}`);
  const [, set] =
    Object.entries(given).findLast(([glob]) =>
      picomatch(glob.replace(/^\.?\//, ''), { dot: true, basename: !glob.includes('/') })(inWorkspace),
    ) ?? [];
  if (set === 'none') return undefined;
  if (set === 'both') return { how: 'both' };
  if (set !== undefined) return { how: 'command', command: set, folder: prefix, from: 'target' };

  const name = posix.basename(path);
  const lock = LOCK_FILES.get(name);
  if (lock) return { how: 'command', folder: posix.dirname(path), ...lock };
  if (CHANGELOG.test(name)) return { how: 'changelog' };
  if (['package.json', 'composer.json'].includes(name)) return { how: 'json' };
  return DEPENDENCY_LIST.test(name) ? { how: 'dependencies' } : undefined;
}
