import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifMissing } from '#contracts';
import type { Git } from './git.js';

/** A program that is not git, such as an editor with its own git library, holds a lock only briefly. */
const BRIEF_MS = 1000;

/** `inside` is at a checkout's top. */
export async function clearCheckoutLocks(inside: Git, branch: string): Promise<void> {
  const own = await inside.ownFolder();
  const names = [
    ...(await readdir(own)).filter((name) => name.endsWith('.lock')),
    `refs/heads/${branch}.lock`,
  ];
  for (const lock of names.map((name) => join(own, name)))
    if (await isStale(lock, inside)) await inside.script('rm -f "$1"', [lock]);
}

export async function clearBranchLock(git: Git, branch: string): Promise<void> {
  if (branch.startsWith('hookline/')) await clearRefLock(git, `refs/heads/${branch}`);
}

export async function clearRefLock(git: Git, ref: string): Promise<void> {
  const lock = join(await git.sharedFolder(), `${ref}.lock`);
  if (await isStale(lock, git)) await rm(lock, { force: true });
}

/** A lock names no process, so it counts as stale when unchanged for a while with no git running in the checkout. */
async function isStale(lock: string, { cwd, signal }: Git): Promise<boolean> {
  const seen = await stat(lock).catch(ifMissing);
  if (!seen) return false;
  await sleep(Math.min(Math.max(seen.mtimeMs + BRIEF_MS - Date.now(), 0), BRIEF_MS), undefined, { signal });
  return !(await hasProcessIn(cwd, 'git')) && (await stat(lock).catch(ifMissing))?.mtimeMs === seen.mtimeMs;
}

/** Whether a process, or one of a certain program, works in a folder or under it. Yes, if that cannot be told. */
export async function hasProcessIn(folder: string, program?: string): Promise<boolean> {
  return (await workingFolders(program))?.some((each) => `${each}/`.startsWith(`${folder}/`)) ?? true;
}

async function workingFolders(program?: string): Promise<string[] | undefined> {
  if (!existsSync('/proc/self/cwd')) {
    const only = program === undefined ? [] : ['-c', `/^${program}$/`];
    return new Promise((resolve) => {
      // lsof exits with 1 when it finds none.
      execFile('lsof', ['-a', ...only, '-d', 'cwd', '-Fn'], (error, stdout) => {
        resolve(error && error.code !== 1 ? undefined : (stdout.match(/(?<=^n).+/gm) ?? []));
      });
    });
  }
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const counts =
        /^\d+$/.test(pid) && (!program || readFileSync(`/proc/${pid}/comm`, 'utf8') === `${program}\n`);
      return counts ? readlinkSync(`/proc/${pid}/cwd`) : [];
    } catch {
      // The process has ended, or is another user's.
      return [];
    }
  });
}
