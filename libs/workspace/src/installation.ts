import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Resolving `hookline/package.json` would give the same folder, but load Node's ESM resolver into every command. */
function packageAbove(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(join(folder, 'package.json')) ? folder : packageAbove(folder);
}

export const PACKAGE_DIR = packageAbove(fileURLToPath(import.meta.url));
export const BIN_DIR = join(PACKAGE_DIR, 'bin');
export const { version: VERSION } = JSON.parse(readFileSync(join(PACKAGE_DIR, 'package.json'), 'utf8')) as {
  version: string;
};
