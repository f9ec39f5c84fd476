import { createHash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { openLeftFile } from '#sandbox/host';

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

/** Of a path in a checkout, where a task may have left anything. What is no file or link has the empty digest. */
export function digestOfFile(path: string): string {
  const file = openLeftFile(path);
  if (file === undefined) return isLink(path) ? readlinkSync(path) : '';
  try {
    return digestOfBytes(readFileSync(file));
  } finally {
    closeSync(file);
  }
}

export function digestOfBytes(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
