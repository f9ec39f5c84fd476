import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import picomatch from 'picomatch';
import type { Workspace } from '#workspace';
import type { GitIgnores } from './git-ignores.js';
import { unlessUnreadable } from './unreadable.js';

export interface PathPatterns {
  globs: string[];
  honoursIgnores: boolean;
  ignoresCase: boolean;
}

/** Paths are relative to the workspace. */
export class WatchedPaths {
  private readonly matches: (path: string) => boolean;
  private readonly reaches: { base: string; depth: number }[];
  private readonly ownFolders: string[];

  constructor(
    private readonly workspace: Workspace,
    choice: PathPatterns,
    readonly ignores?: GitIgnores,
  ) {
    const wanted = choice.globs.filter((glob) => !glob.startsWith('!'));
    const unwanted = choice.globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : []));
    const options = {
      dot: true,
      nonegate: true,
      noextglob: true,
      nocase: choice.ignoresCase,
      ignore: unwanted,
    };
    this.matches = picomatch(wanted, options);
    this.reaches = wanted.map((glob) => ({
      base: picomatch.scan(glob, { unescape: true }).base,
      depth: glob.includes('**') ? Infinity : glob.split('/').length,
    }));
    this.ownFolders = [relative(workspace.root, workspace.dataDir), '.hookline/worktrees'];
  }

  has(path: string): boolean {
    return this.matches(path) && !this.isLeftOut(path, false);
  }

  enters(folder: string): boolean {
    if (folder === '') return true;
    const leadsTo = ({ base, depth }: (typeof this.reaches)[number]): boolean =>
      base.startsWith(`${folder}/`) ||
      ((base === '' || `${folder}/`.startsWith(`${base}/`)) && folder.split('/').length < depth);
    return this.reaches.some(leadsTo) && !this.ownFolders.includes(folder) && !this.isLeftOut(folder, true);
  }

  async list(folder = ''): Promise<string[]> {
    const entries = await readdir(join(this.workspace.root, folder), { withFileTypes: true }).catch(
      unlessUnreadable,
    );
    const found: string[][] = [];
    for (const entry of entries ?? []) {
      const path = join(folder, entry.name);
      if (entry.isFile() && this.has(path)) found.push([path]);
      if (entry.isDirectory() && this.enters(path)) found.push(await this.list(path));
    }
    return found.flat();
  }

  private isLeftOut(path: string, isFolder: boolean): boolean {
    return path.split('/').includes('.git') || this.ignores?.has(path, isFolder) === true;
  }
}
