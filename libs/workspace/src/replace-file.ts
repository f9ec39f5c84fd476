import { renameSync, writeFileSync } from 'node:fs';

/** Writes a file so that a reader finds either its old content or the new, never a part. */
export function replaceFile(path: string, content: string): void {
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, content);
  renameSync(draft, path);
}
