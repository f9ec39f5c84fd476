import type { Stats } from 'node:fs';
import { link, lstat, mkdir, rename, stat, unlink } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { glob } from 'tinyglobby';
import { ifMissing } from '#contracts';
import { insideWorkspace } from '../inside-workspace.js';

export interface MoveRequest {
  from: string;
  pattern?: string;
  to: string;
  overwrite: boolean;
  resumed?: boolean;
}

type Move = { from: string; to: string };

/** Checks every move before making any. The returned paths are relative to the workspace. */
export async function moveFiles(root: string, request: MoveRequest): Promise<Move[]> {
  const shown = (path: string): string => relative(root, path);
  const moves = await planMoves(root, request);
  const due: (Move & { source: Stats; halfDone: boolean })[] = [];
  const targets = new Set<string>();

  for (const { from, to } of moves) {
    const [source, target] = await Promise.all([lstat(from).catch(ifMissing), lstat(to).catch(ifMissing)]);
    if (!source && !target)
      throw new Error(`"${shown(from)}" does not exist, and is not at "${shown(to)}" either`);
    if (!source || from === to) continue;
    // A crash between the link and the unlink leaves one file under both names.
    const halfDone =
      source.isFile() && source.nlink > 1 && source.ino === target?.ino && source.dev === target.dev;
    if (target && !halfDone && !request.overwrite) {
      throw new Error(`"${shown(to)}" already exists; move it away, or set "overwrite: true"`);
    }
    if (targets.has(to)) throw new Error(`two files would both become "${shown(to)}"`);
    targets.add(to);
    due.push({ from, to, source, halfDone });
  }

  for (const { from, to, source, halfDone } of due) {
    await mkdir(dirname(to), { recursive: true });
    if (halfDone) {
      await unlink(from);
    } else if (request.overwrite || !source.isFile()) {
      await rename(from, to);
    } else {
      // Unlike a rename, a link fails if another hook has just put a file there.
      await link(from, to);
      await unlink(from);
    }
  }
  return due.map(({ from, to }) => ({ from: shown(from), to: shown(to) }));
}

async function planMoves(root: string, { from, pattern, to, resumed = false }: MoveRequest): Promise<Move[]> {
  const sources = [];
  if (pattern === undefined) {
    sources.push(from);
  } else {
    await insideWorkspace(root, from);
    sources.push(
      ...(await glob(pattern, { cwd: root, expandDirectories: false, followSymbolicLinks: false })).sort(),
    );
  }

  const intoFolder =
    pattern !== undefined ||
    to.endsWith('/') ||
    (await isFolderFor(resolve(root, to), resolve(root, from), resumed));
  const moves = [];
  for (const source of sources) {
    moves.push({
      from: await realEntryPath(root, source),
      to: await realEntryPath(root, intoFolder ? join(to, basename(source)) : to),
    });
  }
  return moves;
}

async function isFolderFor(target: string, source: string, resumed: boolean): Promise<boolean> {
  if (!(await stat(target).catch(ifMissing))?.isDirectory()) return false;
  const original = await lstat(source).catch(ifMissing);
  if (original ? !original.isDirectory() : await lstat(join(target, basename(source))).catch(ifMissing))
    return true;
  const wasRenamed = resumed && !original && extname(source) === '';
  return basename(source) !== basename(target) && !wasRenamed;
}

async function realEntryPath(root: string, path: string): Promise<string> {
  const absolute = resolve(root, path);
  if (absolute === root) throw new Error(`"${path}" is the workspace itself`);
  await insideWorkspace(root, path);
  const real = join(await insideWorkspace(root, dirname(absolute)), basename(absolute));
  if (relative(root, real).toLowerCase().split(sep).includes('.git'))
    throw new Error(`"${path}" is inside .git`);
  return real;
}
