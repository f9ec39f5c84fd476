import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ancestors } from './ancestors.js';
import { setting } from './settings.js';
import { DATA, holdsState, stateFoldersInGit } from './state-folders.js';

export const DEFINITIONS_DIR = '.hookline';

export class Workspace {
  readonly root: string;
  readonly definitionsDir: string;
  readonly handlersDir: string;
  /**
   * The folder in which the state belongs, then those where an earlier release, or a start before `git init`, may have
   * left it.
   */
  readonly stateDirs: [string, ...string[]];
  readonly stateDir: string;
  readonly dataDir: string;

  /** `remoteFolder` is the folder of a remote worker, in which this workspace is a copy of the user's. */
  constructor(
    root: string,
    readonly remoteFolder?: string,
  ) {
    this.root = realpathSync(root);
    this.definitionsDir = join(this.root, DEFINITIONS_DIR);
    this.handlersDir = join(this.definitionsDir, 'handlers');
    const [nearest, ...outer] = stateFoldersInGit(this.root);
    this.stateDirs = nearest === undefined ? [this.definitionsDir] : [nearest, ...outer, this.definitionsDir];
    this.stateDir = this.stateDirs.find(holdsState) ?? this.stateDirs[0];
    this.dataDir = resolve(this.root, setting('DATA_DIR') ?? join(this.stateDir, DATA));
  }

  static around(folder: string): Workspace {
    const isRoot = (path: string): boolean => existsSync(join(path, '.git')) || isWorkspace(path);
    return new Workspace(ancestors(folder).find(isRoot) ?? folder);
  }

  /** A workspace stays initialised while a branch with no `.hookline/` is checked out. */
  get isInitialised(): boolean {
    return isWorkspace(this.root);
  }

  createDataDir(): void {
    // The usual folder marks the workspace, so it is made whatever HOOKLINE_DATA_DIR is.
    const usual = join(this.stateDir, DATA);
    for (const folder of new Set([usual, this.dataDir])) {
      const created = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
      // HOOKLINE_DATA_DIR may name a folder that holds the user's own files.
      const ignore = join(folder, '.gitignore');
      if (created || (folder === usual && !existsSync(ignore))) writeFileSync(ignore, '*\n');
    }
  }
}

export function isWorkspace(folder: string): boolean {
  return (
    existsSync(join(folder, DEFINITIONS_DIR)) ||
    (existsSync(folder) &&
      stateFoldersInGit(realpathSync(folder)).some((state) => existsSync(join(state, DATA))))
  );
}
