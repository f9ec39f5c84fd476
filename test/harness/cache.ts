import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_DIR } from '#workspace';

/** It goes with `node_modules`, so nothing in it outlives the dependencies that made it. */
const CACHE = join(PACKAGE_DIR, 'node_modules/.cache/hookline');

/** A file or folder that is made once. `make` is given a scratch folder, and returns what it has made in it. */
export function cached(name: string, make: (scratch: string) => string, cache = CACHE): string {
  const path = join(cache, name);
  if (existsSync(path)) return path;
  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(join(cache, 'making-'));
  const made = join(scratch, make(scratch));
  // The other test process may have been quicker.
  if (!existsSync(path)) renameSync(made, path);
  rmSync(scratch, { recursive: true });
  return path;
}
