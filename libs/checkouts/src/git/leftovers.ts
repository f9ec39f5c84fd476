import { lstatSync, readdirSync } from 'node:fs';
import type { Dirent } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { removeLeftFolder } from '#sandbox/host';

/** The files that a commit does not hold, each with what changes when the file does. */
export type Listing = Map<string, string>;

/** The files and folders of a commit. */
export class TrackedPaths {
  private readonly folders = new Set<string>();

  constructor(readonly files: ReadonlyMap<string, string>) {
    for (const file of files.keys())
      for (let folder = parentOf(file); folder !== '' && !this.folders.has(folder); folder = parentOf(folder))
        this.folders.add(folder);
  }

  has(path: string, entry: Dirent): boolean {
    return entry.isDirectory() ? this.folders.has(path) : this.files.has(path);
  }
}

/** The walk reads synchronously, which is several times as fast, and lets other work run after so many folders. */
const FOLDERS_AT_ONCE = 200;

export async function listUntracked(top: string, tracked: TrackedPaths): Promise<Listing> {
  const listing: Listing = new Map();
  await walk(top, (path, entry) => {
    if (!tracked.has(path, entry)) listing.set(path, stampOf(join(top, path)));
    return true;
  });
  return listing;
}

/**
 * Deletes all but the commit's paths and the unchanged files of `kept`, and returns whether all of those are there.
 * `git clean` would leave sockets, and a `.git` in a tracked folder.
 */
export async function removeLeftovers(
  top: string,
  tracked: TrackedPaths,
  kept: Listing = new Map(),
): Promise<boolean> {
  const { mode } = lstatSync(top);
  const unwanted = [join(top, '.git')];
  let found = 0;
  await walk(top, (path, entry) => {
    const full = join(top, path);
    // git restores a file's mode, but not a folder's.
    if (tracked.has(path, entry) && (!entry.isDirectory() || lstatSync(full).mode === mode)) return true;
    const isKept = kept.has(path) && kept.get(path) === stampOf(full);
    if (isKept) found++;
    else if (path.includes('\ufffd')) throw new Error(`${full} is not named in UTF-8`);
    else unwanted.push(full);
    return isKept;
  });
  await Promise.all(unwanted.map(removeLeftFolder));
  return found === kept.size;
}

/** Follows no link, and enters a folder if `visit` says so. */
async function walk(top: string, visit: (path: string, entry: Dirent) => boolean): Promise<void> {
  const folders = [''];
  for (const [index, folder] of folders.entries()) {
    if (index % FOLDERS_AT_ONCE === FOLDERS_AT_ONCE - 1) await nextTurn();
    for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (path !== '.git' && visit(path, entry) && entry.isDirectory()) folders.push(`${path}/`);
    }
  }
}

function stampOf(path: string): string {
  const stats = lstatSync(path);
  if (stats.isDirectory()) return `${stats.mode}`;
  // A package manager that links files from its store changes their ctime whenever it links them elsewhere.
  return `${stats.mode} ${stats.ino} ${stats.size} ${stats.nlink > 1 ? stats.mtimeMs : stats.ctimeMs}`;
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}
