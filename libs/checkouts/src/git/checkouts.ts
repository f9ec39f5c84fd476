import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { hasCode, ifMissing } from '#contracts';
import { WHOLE_CHECKOUT } from '#git';
import type { Git } from '#git';
import { checkOutSubmodules } from './submodules.js';

export async function addCheckout(
  main: Git,
  path: string,
  revision: string,
  note: (text: string) => void,
): Promise<void> {
  await main.exclusively((git) => git.with(WHOLE_CHECKOUT).run('worktree', 'add', '--quiet', path, revision));
  await checkOutSubmodules(main.in(path), main.cwd, note);
}

/** `git worktree remove` refuses a half-made or half-removed worktree, and `prune` would also take the user's own. */
export async function deleteCheckout(main: Git, path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
  await remove().catch(async (error: unknown) => {
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
    // Some tools leave read-only folders, as Go does in its module cache.
    await promisify(execFile)('chmod', ['-R', 'u+rwX', path]);
    await remove();
  });
  await main.exclusively(async (git) => {
    const own = await registrationOf(git, path);
    if (own !== undefined) await rm(own, { recursive: true, force: true });
  });
}

/** The folder in which git keeps a worktree's index and HEAD, even after the worktree is deleted by hand. */
export async function registrationOf(git: Git, path: string): Promise<string | undefined> {
  const folder = join(await git.sharedFolder(), 'worktrees');
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const own = join(folder, name);
    const link = await readFile(join(own, 'gitdir'), 'utf8').catch(ifMissing);
    if (link !== undefined && dirname(resolve(own, link.trim())) === realPathOf(path)) return own;
  }
  return undefined;
}

/**
 * git writes the index last, so a checkout without one never had all of its files. In a folder without `.git`, git
 * would act on whatever repository is around it.
 */
export function isWholeCheckout(path: string): boolean {
  try {
    const own = readFileSync(join(path, '.git'), 'utf8').replace('gitdir:', '').trim();
    return existsSync(resolve(path, own, 'index'));
  } catch {
    return false;
  }
}

/** An existing folder may hold the user's own files, and is left as it is. */
export async function makeIgnoredFolder(path: string): Promise<void> {
  if ((await mkdir(path, { recursive: true })) !== undefined)
    await writeFile(join(path, '.gitignore'), '*\n');
}

export function hasFiles(path: string): boolean {
  return existsSync(path) && readdirSync(path).length > 0;
}

export function realPathOf(path: string): string {
  return existsSync(path)
    ? realpathSync(path)
    : join(realPathOf(dirname(path)), path.slice(dirname(path).length));
}
