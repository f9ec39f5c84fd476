import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import ignore from 'ignore';
import type { Ignore } from 'ignore';
import picomatch from 'picomatch';
import { hasCode } from '#contracts';
import type { Workspace } from '#workspace';

export const IGNORE_FILE = '.gitignore';

export interface Choice {
  globs: string[];
  honoursIgnores: boolean;
  ignoresCase: boolean;
}

/** Which files a watch is about, and which folders it must enter to find them. Paths are relative to the workspace. */
export class Selection {
  private readonly matches: (path: string) => boolean;
  private readonly reaches: { base: string; depth: number }[];
  private readonly ignores = new Map<string, Ignore | undefined>();
  private readonly ownFolders: string[];

  constructor(
    private readonly workspace: Workspace,
    private readonly choice: Choice,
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
    return this.matches(path) && !this.isLeftOut(path, '');
  }

  enters(folder: string): boolean {
    if (folder === '') return true;
    const leadsTo = ({ base, depth }: (typeof this.reaches)[number]): boolean =>
      base.startsWith(`${folder}/`) ||
      ((base === '' || `${folder}/`.startsWith(`${base}/`)) && folder.split('/').length < depth);
    return this.reaches.some(leadsTo) && !this.ownFolders.includes(folder) && !this.isLeftOut(folder, '/');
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

  /** As in git, the nearest `.gitignore` with a rule for a path decides, and nothing in an ignored folder comes back. */
  private isLeftOut(path: string, suffix: '' | '/'): boolean {
    const parts = path.split('/');
    if (parts.includes('.git')) return true;
    if (!this.choice.honoursIgnores) return false;
    if (parts.length > 1 && this.isLeftOut(parts.slice(0, -1).join('/'), '/')) return true;
    for (let depth = parts.length - 1; depth >= 0; depth--) {
      const verdict = this.rulesIn(parts.slice(0, depth).join('/'))?.test(
        parts.slice(depth).join('/') + suffix,
      );
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  private rulesIn(folder: string): Ignore | undefined {
    if (this.ignores.has(folder)) return this.ignores.get(folder);
    let rules: Ignore | undefined;
    try {
      const text = readFileSync(join(this.workspace.root, folder, IGNORE_FILE), 'utf8');
      rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
    } catch (error) {
      unlessUnreadable(error);
    }
    this.ignores.set(folder, rules);
    return rules;
  }
}

/** For `.catch`: what has just gone, or is not ours to read, is not there. */
export function unlessUnreadable(error: unknown): undefined {
  if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'ELOOP')) return undefined;
  throw error;
}
