import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import ignore from 'ignore';
import type { Ignore } from 'ignore';
import { hasCode, MissingDependency } from '#contracts';
import type { Git } from '#git';
import { ancestors } from '#workspace';
import { unlessUnreadable } from './unreadable.js';

export const IGNORE_FILE = '.gitignore';

/** `base` is the folder that the file's patterns are relative to. Both paths are absolute. */
interface Source {
  file: string;
  base: string;
}

/** Each file of rules is read once. Paths are relative to the workspace. */
export class GitIgnores {
  private readonly rules = new Map<string, Ignore | undefined>();
  private readonly folders = new Map<string, boolean>();

  private constructor(
    private readonly root: string,
    readonly outer: Source[] = [],
    /** Tracked files that a rule matches, and their folders. git ignores no tracked file. */
    private readonly tracked = new Set<string>(),
    private readonly ignoresCase = false,
  ) {}

  /** Without git or a repository, the workspace's own `.gitignore` files still count. */
  static async load(git: Git): Promise<GitIgnores> {
    const root = git.cwd;
    const up = await git.ask('rev-parse', '--show-cdup').catch((error: unknown) => {
      if (error instanceof MissingDependency || hasCode(error, 'ENOENT')) return undefined;
      throw error;
    });
    // A workspace that is itself ignored, as under a home folder's `*`, is no part of that repository.
    if (up === undefined || (up !== '' && (await git.ask('check-ignore', '--quiet', root)) !== undefined))
      return new GitIgnores(root);

    const top = resolve(root, up);
    const [shared, global, ignoresCase, tracked] = await Promise.all([
      git.sharedFolder(),
      git.ask('config', '--type=path', 'core.excludesFile'),
      git.ask('config', '--type=bool', 'core.ignoreCase'),
      git.ask('ls-files', '-z', '--cached', '--ignored', '--exclude-standard'),
    ]);
    const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
    const above = ancestors(root).filter((folder) => folder !== root && folder.length >= top.length);
    const outer = [
      ...above.map((base) => ({ file: join(base, IGNORE_FILE), base })),
      { file: join(shared, 'info/exclude'), base: top },
      { file: resolve(top, global ?? join(configHome, 'git/ignore')), base: top },
    ];
    const kept = new Set(tracked?.split('\0').flatMap(ancestors));
    return new GitIgnores(root, outer, kept, ignoresCase === 'true');
  }

  has(path: string, isFolder: boolean): boolean {
    return !this.tracked.has(path) && (isFolder ? this.excludesFolder(path) : this.excludes(path, ''));
  }

  private excludesFolder(folder: string): boolean {
    const isExcluded = this.folders.get(folder) ?? (folder !== '.' && this.excludes(folder, '/'));
    this.folders.set(folder, isExcluded);
    return isExcluded;
  }

  /** The nearest source with a rule for a path decides, and nothing in an excluded folder comes back. */
  private excludes(path: string, suffix: '' | '/'): boolean {
    if (this.excludesFolder(dirname(path))) return true;
    const inner = ancestors(dirname(path))
      .map((folder) => join(this.root, folder))
      .map((base) => ({ file: join(base, IGNORE_FILE), base }));
    for (const { file, base } of [...inner, ...this.outer]) {
      const verdict = this.verdictOf(file, () => relative(base, join(this.root, path)), suffix);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }

  private verdictOf(file: string, pathOf: () => string, suffix: string): boolean | undefined {
    const rules = this.rulesIn(file);
    if (!rules) return undefined;
    const path = pathOf();
    // `ignore` also matches a path through its parent folders. A nearer source has already un-ignored those, so they are
    // excepted.
    const folders = ancestors(dirname(path)).slice(0, -1);
    const own = rules.ignores(`${dirname(path)}/`)
      ? this.newRules()
          .add(rules)
          .add(folders.map((folder) => `!/${folder.replace(/[\\*?[\]]/g, '\\$&')}/`))
      : rules;
    const { ignored, unignored } = own.test(path + suffix);
    return ignored || unignored ? ignored : undefined;
  }

  private rulesIn(file: string): Ignore | undefined {
    if (this.rules.has(file)) return this.rules.get(file);
    let rules: Ignore | undefined;
    try {
      const text = readFileSync(file, 'utf8');
      rules = this.newRules().add(text);
    } catch (error) {
      unlessUnreadable(error);
    }
    this.rules.set(file, rules);
    return rules;
  }

  private newRules(): Ignore {
    return ignore({ ignorecase: this.ignoresCase, allowRelativePaths: true });
  }
}
