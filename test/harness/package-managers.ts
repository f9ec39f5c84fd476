import { join } from 'node:path';
import { execaSync } from 'execa';
import { cached } from './cache.js';

/** A folder for PATH that has pnpm and Yarn. */
export function packageManagers(): string {
  const tools = cached('package-managers', (scratch) => {
    execaSync('npm', ['install', '--prefix', join(scratch, 'tools'), 'pnpm@10', 'yarn@1']);
    return 'tools';
  });
  return join(tools, 'node_modules/.bin');
}
