import { closeSync, fsyncSync, openSync, renameSync, writeFileSync } from 'node:fs';
import type { WriteFileOptions } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Writes a file so that a reader finds either its old content or the new, never a part. */
export function replaceFile(path: string, content: string, options?: WriteFileOptions): void {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.draft`);
  writeFileSync(draft, content, options);
  renameSync(draft, path);
}

/** Writes a file, or a folder's list of names, to the disk. */
export function syncPath(path: string): void {
  const file = openSync(path, 'r');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
