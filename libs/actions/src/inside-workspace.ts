import { lstat, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { ifMissing } from '#contracts';

/** The part of the path that exists is resolved through its symbolic links, so a link cannot lead out. */
export async function insideWorkspace(root: string, path: string): Promise<string> {
  const real = await resolveExisting(resolve(root, path), path);
  if (relative(root, real).split(sep)[0] === '..') throw new Error(`"${path}" is outside the workspace`);
  return real;
}

async function resolveExisting(absolute: string, written: string): Promise<string> {
  const real = await realpath(absolute).catch(ifMissing);
  if (real !== undefined) return real;
  const stats = await lstat(absolute).catch(ifMissing);
  if (stats?.isSymbolicLink())
    throw new Error(`"${written}" goes through a symbolic link that leads nowhere`);
  return join(await resolveExisting(dirname(absolute), written), basename(absolute));
}
