import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { WORKTREE_BRANCHES } from '#contracts/branch-names';
import { withoutCredentials } from '#contracts/task-environment';
import { UserSettings, WHOLE_INDEX } from '#git';
import type { Git } from '#git';
import { ORIGIN_FILE } from '#workspace';
import { digestOfBytes, digestOfFile } from './files.js';
import { UserHooks } from './user-hooks.js';

/** The user's other settings sign, hold credentials, or are about their own checkout. */
const SHARED_SETTINGS = new RegExp(
  `^(${[
    String.raw`user\.(name|email)|(author|committer|filter|merge|diff|submodule)\..*|lfs\.(?!storage).*`,
    String.raw`core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|whitespace|commentchar)`,
  ].join('|')})$`,
);
const OF_FILE_SYSTEM = /^core\.(filemode|symlinks|ignorecase|precomposeunicode)$/;
/** As a clone gets them: once. */
const FIRST_SETTINGS =
  /^(extensions\.(objectformat|partialclone)|remote\..*\.(url|pushurl|fetch|promisor|partialclonefilter))$/;

const OWN_SETTINGS = {
  'include.path': 'info/user-config',
  'core.repositoryFormatVersion': '1',
  'core.bare': 'false',
  'core.logAllRefUpdates': 'true',
  'core.fsmonitor': 'false',
  // A relative path is from the checkout's top.
  'core.excludesFile': '.git/info/user-ignore',
  'core.attributesFile': '.git/info/user-attributes',
  // Hookline signs the commits when it takes them over.
  'commit.gpgSign': 'false',
  'tag.gpgSign': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  ...WHOLE_INDEX,
};

/** What a checkout's own repository gets from the user's: objects, refs, some settings, and hooks. */
export class Origin {
  private constructor(
    /** At the top of the user's checkout. */
    readonly main: Git,
    readonly settings: UserSettings,
    readonly hooks: UserHooks,
    private readonly shared: string,
  ) {}

  static async of(git: Git): Promise<Origin> {
    const main = await git.top();
    const settings = await UserSettings.of(main);
    return new Origin(main, settings, await UserHooks.of(main), await main.sharedFolder());
  }

  get objects(): string {
    return join(this.shared, 'objects');
  }

  get hasGlobalIgnore(): boolean {
    return this.personal('core.excludesFile', 'ignore') !== '';
  }

  /** The user's settings, by the paths of their copies in a checkout. The checkout's own `config` includes them. */
  get files(): Record<string, string> {
    return {
      '.git/info/user-config': this.entriesOf(SHARED_SETTINGS),
      '.git/info/exclude': textOf(join(this.shared, 'info/exclude')),
      '.git/info/attributes': textOf(join(this.shared, 'info/attributes')),
      '.git/info/user-ignore': this.personal('core.excludesFile', 'ignore'),
      '.git/info/user-attributes': this.personal('core.attributesFile', 'attributes'),
    };
  }

  /** The settings of a copy on another machine, which finds out about its own file system and gets no git hooks. */
  get filesOfCopy(): Record<string, string> {
    return {
      ...this.files,
      '.git/info/user-config': this.entriesOf(SHARED_SETTINGS, OF_FILE_SYSTEM),
      '.git/config': this.configWith(OWN_SETTINGS),
    };
  }

  /** Returns git that runs the user's hooks with their present settings, whatever the task has done to those. */
  async restoreIn(inside: Git): Promise<Git> {
    const config = {
      path: '.git/info/user-config',
      content: Buffer.from(this.entriesOf(SHARED_SETTINGS)),
      mode: 0o644,
    };
    for (const { path, content, mode } of [config, ...this.hooks.files]) {
      const copy = join(inside.cwd, path);
      if (digestOfFile(copy) === digestOfBytes(content) && (statSync(copy).mode & 0o100) === (mode & 0o100))
        continue;
      await inside.script(
        'mkdir -p "${1%/*}"; rm -rf "$1"; cat >"$1"; chmod "$2" "$1"',
        [copy, mode.toString(8)],
        content,
      );
    }
    return inside.with({ 'core.hooksPath': this.hooks.folder });
  }

  /** Each as `COMMIT NAME`. */
  async refs(): Promise<string[]> {
    const format = '--format=%(objectname) %(refname)';
    return (await this.main.once('for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes')).split(
      '\n',
    );
  }

  /** `top` must have no `.git` that a task has had. `files` are added, by their paths in the checkout. */
  async makeRepository(top: string, files: Record<string, string>): Promise<void> {
    const refs = (await this.refs()).filter(
      (line) => line !== '' && !WORKTREE_BRANCHES.test(line.replace(/^\w+ refs\/heads\//, '')),
    );
    const own = {
      ...OWN_SETTINGS,
      ...(this.settings.get('core.hooksPath') !== undefined && { 'core.hooksPath': this.hooks.folder }),
    };
    const all = {
      ...this.files,
      '.git/config': this.configWith(own),
      '.git/objects/info/alternates': `${this.objects}\n`,
      '.git/packed-refs': refs.map((line) => `${line}\n`).join(''),
      [ORIGIN_FILE]: this.main.cwd,
      ...files,
    };
    for (const folder of ['refs/heads', 'objects/pack', 'hooks'])
      mkdirSync(join(top, '.git', folder), { recursive: true });
    for (const [path, text] of Object.entries(all)) {
      mkdirSync(dirname(join(top, path)), { recursive: true });
      writeFileSync(join(top, path), text);
    }
    if (existsSync(join(this.shared, 'shallow')))
      cpSync(join(this.shared, 'shallow'), join(top, '.git/shallow'));
  }

  private configWith(own: Record<string, string>): string {
    return this.entriesOf(FIRST_SETTINGS) + Object.entries(own).map(configEntry).join('');
  }

  private entriesOf(keys: RegExp, except?: RegExp): string {
    const settings = this.settings.all.filter(
      ({ scope, key }) => scope !== 'command' && keys.test(key) && !except?.test(key),
    );
    return settings.map(({ key, value }) => configEntry([key, this.portable(key, value)])).join('');
  }

  private personal(key: string, name: string): string {
    const usual = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git', name);
    return textOf(this.settings.path(key) ?? usual);
  }

  private portable(key: string, value: string): string {
    if (/^https?:/.test(value)) return withoutCredentials(value);
    return /^remote\..*url$/.test(key) && value.startsWith('.') ? resolve(this.main.cwd, value) : value;
  }
}

function configEntry([key, value]: [string, string]): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/.exec(key) ?? [];
  return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}\n`;
}

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
