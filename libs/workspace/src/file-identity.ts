import { statSync } from 'node:fs';

/** Stays the same when a file or folder is renamed or reached by another path, and differs for a copy of it. */
export function fileIdentity(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}
