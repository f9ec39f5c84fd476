import { closeSync, fsyncSync, openSync, renameSync, writeFileSync } from 'node:fs';
import type { WriteFileOptions } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Writes a file so that a reader finds either its old content or the new, never a part. */
export function replaceFile(path: string, content: string, options?: WriteFileOptions): void {
  const draft = draftOf(path);
  writeFileSync(draft, content, options);
  renameSync(draft, path);
}

/** For content that is streamed, or must not hold up the event loop. Unlike `replaceFile`, flushes to the disk. */
export async function replaceFileAsync(
  path: string,
  content: string | AsyncIterable<string | Uint8Array>,
  mode?: number,
): Promise<void> {
  const draft = draftOf(path);
  try {
    await writeFile(draft, content, { mode, flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

function draftOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.${process.pid}.draft`);
}

export function syncPath(path: string): void {
  const file = openSync(path, 'r');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
