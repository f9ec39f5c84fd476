import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, HooklineError } from '#contracts';
import { DATA, holdsState, setting, syncPath, Workspace, WORKTREE_RECORDS } from '#workspace';
import { runningServers } from '../background/running-servers.js';

const STORES = ['pglite', 'cluster/postgres'];
/** The suffixes of a copy on another file system until it is in place, and of its original once the copy is whole. */
const [ARRIVING, COPIED] = ['.arriving', '.copied'];

/** Each file or store moves in one rename, so the next call finishes what a crash cut short. */
export async function withStateMoved(workspace: Workspace): Promise<Workspace> {
  const [home, ...others] = workspace.stateDirs;
  const former = others.filter(holdsState);
  if (former.length === 0 || (await runningServers(workspace)).length > 0) return workspace;
  for (const folder of former) {
    const data = join(folder, DATA);
    if (setting('DATA_DIR') === undefined || workspace.dataDir !== data)
      await moveData(data, join(home, DATA));
    moveContents(join(folder, WORKTREE_RECORDS), join(home, WORKTREE_RECORDS));
  }
  return new Workspace(workspace.root);
}

async function moveData(from: string, to: string): Promise<void> {
  const lock = join(from, 'lock');
  // A folder with no lock file was never opened, as on a system for which the lock has no build.
  const unlock = existsSync(lock)
    ? await (await import('#engine/store/folder-lock')).lockFolder(from)
    : undefined;
  try {
    if (STORES.some((store) => existsSync(join(from, store)) && existsSync(join(to, store))))
      throw new HooklineError(
        'conflict',
        `${from} and ${to} each hold a history; move away the one that you do not want`,
      );
    moveContents(from, to);
  } finally {
    unlock?.();
  }
}

/** Of two files with one name, the one at `to` stays. */
function moveContents(from: string, to: string): void {
  if (!existsSync(from)) return;
  mkdirSync(to, { recursive: true, mode: 0o700 });
  // The lock keeps others out, and the ignore file keeps git out, until the rest has gone.
  const isLast = (name: string): number => Number(['lock', '.gitignore'].includes(name));
  try {
    for (const name of readdirSync(from).sort((a, b) => isLast(a) - isLast(b))) {
      const [source, target] = [join(from, name), join(to, name)];
      if (name.endsWith(COPIED)) finishCopy(source, target.slice(0, -COPIED.length));
      else if (!existsSync(target)) move(source, target);
      else if (lstatSync(source).isDirectory()) moveContents(source, target);
      else rmSync(source);
    }
    for (const folder of [to, dirname(to), from]) syncPath(folder);
    rmdirSync(from);
  } catch (error) {
    // Services that start together each move what is left.
    if (!hasCode(error, 'ENOENT')) throw error;
    moveContents(from, to);
  }
}

function move(source: string, target: string): void {
  try {
    renameSync(source, target);
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error;
    const copy = target + ARRIVING;
    rmSync(copy, { recursive: true, force: true });
    cpSync(source, copy, { recursive: true, verbatimSymlinks: true });
    const inside = lstatSync(copy).isDirectory()
      ? readdirSync(copy, { recursive: true, encoding: 'utf8' })
      : [];
    for (const name of ['', ...inside, '..'])
      if (!lstatSync(join(copy, name)).isSymbolicLink()) syncPath(join(copy, name));
    renameSync(source, source + COPIED);
    finishCopy(source + COPIED, target);
  }
}

function finishCopy(original: string, target: string): void {
  if (!existsSync(target)) renameSync(target + ARRIVING, target);
  syncPath(dirname(target));
  rmSync(original, { recursive: true });
}
