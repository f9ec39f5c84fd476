import { join } from 'node:path';

/** In the sandbox, the only part of a session's folder that its CLI can write to. */
export function scratchIn(folder: string): string {
  return join(folder, 'scratch');
}
