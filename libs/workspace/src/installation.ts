import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const manifest = createRequire(import.meta.url).resolve('hookline/package.json');

/** The folder in which this copy of Hookline is installed. */
export const PACKAGE_DIR = dirname(manifest);
export const BIN_DIR = join(PACKAGE_DIR, 'bin');
export const { version: VERSION } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string };
