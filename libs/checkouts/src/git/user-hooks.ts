import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { escapePath } from 'tinyglobby';
import type { Git } from '#git';
import { copyMatching } from './copy.js';

/** A relative `core.hooksPath` is looked for in each checkout, and hook managers keep that folder out of git. */
async function relativeHooksPath(main: Git): Promise<string | undefined> {
  const path = await main.ask('config', '--path', 'core.hooksPath');
  return path && !isAbsolute(path) && existsSync(join(main.cwd, path)) ? path : undefined;
}

/** For an agent's own git: copies the hook files that a checkout does not bring. `main` is at the main checkout's top. */
export async function copyUserHooks(
  main: Git,
  to: string,
  which: 'untracked' | 'ignored',
): Promise<string[]> {
  const folder = await relativeHooksPath(main);
  if (folder === undefined || folder.startsWith('..')) return [];
  const only = which === 'ignored' ? ['--ignored', '--exclude-standard'] : [];
  const files = await main.names('ls-files', '-z', '--others', ...only, '--', `:(literal)${folder}`);
  return copyMatching(main.cwd, to, files);
}

/**
 * For Hookline's own git: runs the main checkout's hooks in a worktree, as git does with `.git/hooks`. The setting is
 * conditional, since a hook inherits it and may run git in another repository.
 */
export async function withUserHooks(main: Git, inside: Git): Promise<Git> {
  const folder = await relativeHooksPath(main);
  if (folder === undefined) return inside;
  const own = await inside.ownFolder();
  const file = join(own, 'hookline-config');
  const path = join(main.cwd, folder);
  if ((await inside.ask('config', '--file', file, 'core.hooksPath')) !== path)
    await inside.run('config', '--file', file, 'core.hooksPath', path);
  return inside.with({ [`includeIf.gitdir:${escapePath(own)}.path`]: file });
}
