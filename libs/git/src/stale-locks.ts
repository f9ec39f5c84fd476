import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, readFile, readlink, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifMissing } from '#contracts';
import type { Git } from './git.js';

/** A program that is not git, such as an editor with its own git library, holds a lock only briefly. */
const BRIEF_MS = 1000;

export async function clearWorktreeLocks(git: Git, branch: string): Promise<void> {
  const own = await git.ownFolder();
  const locks = (await readdir(own)).filter((name) => name.endsWith('.lock')).map((name) => join(own, name));
  await clearStale(locks, git);
  await clearBranchLock(git, branch);
}

export async function clearBranchLock(git: Git, branch: string): Promise<void> {
  if (branch.startsWith('hookline/')) await clearRefLock(git, `refs/heads/${branch}`);
}

export async function clearRefLock(git: Git, ref: string): Promise<void> {
  await clearStale([join(await git.sharedFolder(), `${ref}.lock`)], git);
}

/** A lock names no process, so it counts as stale when unchanged for a while with no git running in the checkout. */
async function clearStale(locks: string[], { cwd, signal }: Git): Promise<void> {
  for (const lock of locks) {
    const seen = await stat(lock).catch(ifMissing);
    if (!seen) continue;
    await sleep(Math.min(Math.max(seen.mtimeMs + BRIEF_MS - Date.now(), 0), BRIEF_MS), undefined, { signal });
    const folders = await foldersOfRunningGits();
    if (!folders || folders.some((folder) => `${folder}/`.startsWith(`${cwd}/`))) return;
    if ((await stat(lock).catch(ifMissing))?.mtimeMs === seen.mtimeMs) await rm(lock, { force: true });
  }
}

async function foldersOfRunningGits(): Promise<string[] | undefined> {
  if (!existsSync('/proc/self/cwd')) {
    return new Promise((resolve) => {
      // lsof exits with 1 when it finds none.
      execFile('lsof', ['-a', '-c', '/^git$/', '-d', 'cwd', '-Fn'], (error, stdout) => {
        resolve(error && error.code !== 1 ? undefined : (stdout.match(/(?<=^n).+/gm) ?? []));
      });
    });
  }
  const folderOf = async (pid: string): Promise<string[]> =>
    (await readFile(`/proc/${pid}/comm`, 'utf8')) === 'git\n' ? [await readlink(`/proc/${pid}/cwd`)] : [];
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const folders: string[] = [];
  // A process may end while it is read.
  for (const pid of pids) folders.push(...(await folderOf(pid).catch(() => [])));
  return folders;
}
