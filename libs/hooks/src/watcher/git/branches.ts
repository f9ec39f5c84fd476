import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifMissing } from '#contracts';
import { TASK_BRANCHES } from '#contracts/branch-names';
import { FileWakeup } from '#engine/service';

/** git writes a lock file and then renames it. Waiting makes one notification of the two. */
const SETTLE_MS = 100;
/** For a file system that sends no notifications, and for a signal that the bus loses. */
const LONGEST_WAIT_MS = 60_000;

export async function followBranches(shared: string, signal: AbortSignal, moved: () => void): Promise<void> {
  const wakeup = new FileWakeup(signal);
  const isOfTasks = (path: string): boolean =>
    TASK_BRANCHES.test(`${relative(join(shared, 'refs/heads'), path)}/`);
  try {
    while (!signal.aborted) {
      wakeup.watch((await branchFiles(shared)).filter((path) => !isOfTasks(path)));
      moved();
      await wakeup.wait(LONGEST_WAIT_MS);
      await sleep(SETTLE_MS, undefined, { signal });
    }
  } finally {
    wakeup.close();
  }
}

export async function branchFiles(shared: string): Promise<string[]> {
  return [
    join(shared, 'packed-refs'),
    join(shared, 'reftable'),
    ...(await foldersIn(join(shared, 'refs/heads'))),
  ];
}

async function foldersIn(folder: string): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(ifMissing)) ?? [];
  const inner = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => foldersIn(join(folder, name)));
  return [folder, ...(await Promise.all(inner)).flat()];
}
