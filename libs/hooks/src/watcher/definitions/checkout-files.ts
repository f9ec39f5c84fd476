import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileContent } from '#contracts';
import { digestOf } from '#contracts/branch-names';
import { readContent } from '../../files/bytes.js';
import { listDefinitions } from '../../files/definition-paths.js';

export interface CheckoutFile {
  content: FileContent;
  digest: string;
  /** Both times are epoch milliseconds. `bornAt` is 0 where the file system does not say. */
  bornAt: number;
  changedAt: number;
}

export type CheckoutFiles = Map<string, CheckoutFile>;

export async function readCheckout(root: string): Promise<CheckoutFiles> {
  const files: CheckoutFiles = new Map();
  for (const path of await listDefinitions(root)) {
    // If git replaces the file between the two, old content with the new file's birth would make git's write look like an edit.
    const stats = await stat(join(root, path)).catch(() => undefined);
    const content = await readContent(root, path);
    const digest = digestOf(JSON.stringify(content), 32);
    if (stats) files.set(path, { content, digest, bornAt: stats.birthtimeMs, changedAt: stats.ctimeMs });
  }
  return files;
}
