import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { basename, join } from 'node:path';
import { OPERATIONS } from '#contracts';
import { watchedPaths } from '../../watched-paths.js';
import { unlessUnreadable } from './unreadable.js';
import type { Watch } from './watch.js';

/** Compares content, so saving the same bytes gives no event. */
export function fileWatch(root: string): Watch<{ digest?: string }> {
  return {
    name: 'file-watch',
    choose: ({ hooks, config }) => ({
      globs: watchedPaths(hooks.values(), config),
      honoursIgnores: true,
      ignoresCase: false,
    }),
    read: (path) => digestOf(join(root, path)).catch(unlessUnreadable),
    subjectOf: (path) => path,
    factsOf: ({ path, before, after }) => {
      if (before?.digest === after?.digest) return [];
      const type = `file:${before ? (after ? 'changed' : 'deleted') : 'created'}`;
      return [{ type, data: { operation: OPERATIONS.get(type), fileName: path, baseName: basename(path) } }];
    },
  };
}

async function digestOf(file: string): Promise<{ digest: string }> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return { digest: hash.digest('base64url') };
}
