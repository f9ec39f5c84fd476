import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setting } from './settings.js';

export const DEFINITIONS_DIR = '.hookline';

/** A repository that Hookline serves. */
export class Workspace {
  readonly root: string;
  readonly definitionsDir: string;
  readonly handlersDir: string;
  readonly dataDir: string;

  constructor(root: string) {
    this.root = realpathSync(root);
    this.definitionsDir = join(this.root, DEFINITIONS_DIR);
    this.handlersDir = join(this.definitionsDir, 'handlers');
    this.dataDir = resolve(this.root, setting('DATA_DIR') ?? join(this.definitionsDir, 'data'));
  }

  /** The nearest folder that has definitions or is a repository's root, else `folder` itself. */
  static around(folder: string): Workspace {
    const isRoot = (path: string): boolean =>
      [DEFINITIONS_DIR, '.git'].some((name) => existsSync(join(path, name)));
    return new Workspace(ancestors(folder).find(isRoot) ?? folder);
  }

  get isInitialised(): boolean {
    return existsSync(this.definitionsDir);
  }

  createDataDir(): void {
    const created = mkdirSync(this.dataDir, { recursive: true, mode: 0o700 }) !== undefined;
    // HOOKLINE_DATA_DIR may name a folder that holds the user's own files.
    const ignore = join(this.dataDir, '.gitignore');
    if (created || (setting('DATA_DIR') === undefined && !existsSync(ignore))) writeFileSync(ignore, '*\n');
  }
}

/** `folder` and each folder above it. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}
