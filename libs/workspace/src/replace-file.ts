import { renameSync, writeFileSync } from 'node:fs';
import type { WriteFileOptions } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Writes a file so that a reader finds either its old content or the new, never a part. */
export function replaceFile(path: string, content: string, options?: WriteFileOptions): void {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.draft`);
  writeFileSync(draft, content, options);
  renameSync(draft, path);
}
