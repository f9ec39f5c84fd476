import { accessSync, constants, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '#contracts/branch-names';
import { inheritedGlobs, taskEnvironment, withheldNotes } from '#contracts/task-environment';
import { ancestors, inheritedEnvironment, replaceFile, shellLine } from '#workspace';
import { gitEnvironment } from './settings.js';
import type { Settings } from './settings.js';
import { isQuery, spawnGit } from './spawn-git.js';
import type { GitResult, Invocation } from './spawn-git.js';

/**
 * A git hook that runs in a task's checkout is the task's code. git itself needs the worker's whole environment, to sign
 * and to fetch. So it is pointed at a folder of shims, each of which starts the real hook with a task's variables.
 */

const RUN_HOOK = 'HOOKLINE_RUN_HOOK';
const SHIM = `#!/bin/sh\neval "exec $${RUN_HOOK}"'/"\${0##*/}" "$@"'\n`;

/** The git commands that a hook can make fail. */
const REFUSABLE = ['commit', 'hook', 'push', 'worktree'];

export function runsTaskHooks({ args, cwd, input }: Invocation, home: string): boolean {
  // The gits that `submodule` starts would run the shims, and so the superproject's hooks.
  if (isQuery(args, input) || ['config', 'submodule'].includes(args[0] ?? '')) return false;
  const own = ancestors(home);
  return args[0] === 'worktree' || ancestors(cwd).some((top) => !own.includes(top) && isLinkedWorktree(top));
}

export async function spawnWithConfinedHooks(
  invocation: Invocation,
  additions: Record<string, string>,
  settings: Settings,
): Promise<GitResult> {
  const args = ['rev-parse', '--path-format=absolute', '--git-common-dir', '--git-path', 'hooks'];
  const found = await spawnGit({ ...invocation, args, input: '' });
  if (found.exitCode !== 0) return found;
  const [shared = '', folder = ''] = found.stdout.split('\n');
  const hooks = hooksIn(folder);
  const shims = hooks.length > 0 ? shimsFor(hooks, shared) : '/dev/null';
  const env = gitEnvironment(additions, { ...settings, 'core.hooksPath': shims });

  const confined = taskEnvironment(inheritedEnvironment(), inheritedGlobs(additions));
  const ofHook = gitEnvironment(additions, settings, confined.env);
  const unset = [RUN_HOOK, ...Object.keys(env).filter((name) => !(name in ofHook))];
  const changed = Object.entries(ofHook).filter(([name, value]) => value !== env[name]);
  env[RUN_HOOK] = shellLine(
    ...['/usr/bin/env', ...unset.flatMap((name) => ['-u', name]), ...changed.map((each) => each.join('='))],
    // `env` would take a path with a "=" for one more variable.
    ...['/bin/sh', '-c', 'exec "$0" "$@"', folder],
  );

  const result = await spawnGit({ ...invocation, env });
  const mayBeRefused =
    result.exitCode !== 0 && hooks.length > 0 && REFUSABLE.includes(invocation.args[0] ?? '');
  if (!mayBeRefused) return result;
  const printed = result.stderr || 'a git hook may have refused it';
  return { ...result, stderr: [printed, ...withheldNotes(confined.withheld)].join('\n') };
}

function isLinkedWorktree(top: string): boolean {
  const link = join(top, '.git');
  if (statSync(link, { throwIfNoEntry: false })?.isFile() !== true) return false;
  return /\/worktrees\/[^/]+$/.test(readFileSync(link, 'utf8'));
}

function hooksIn(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder).filter((name) => {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return /^[a-z\d-]+$/.test(name);
    } catch {
      return false;
    }
  });
}

/** The shims are in the repository, since git would silently skip them in a temporary folder that is mounted `noexec`. */
function shimsFor(hooks: string[], shared: string): string {
  const folder = join(shared, 'hookline-shims', digestOf([SHIM, ...hooks].join(), 16));
  mkdirSync(folder, { recursive: true });
  for (const path of hooks.map((name) => join(folder, name)))
    if (!existsSync(path)) replaceFile(path, SHIM, { mode: 0o755 });
  return folder;
}
