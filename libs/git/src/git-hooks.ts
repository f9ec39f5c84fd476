import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ifMissing } from '#contracts';
import type { Git } from './git.js';

const GIT_HOOKS = ['post-commit', 'post-merge', 'post-checkout', 'pre-push'] as const;
export type GitHook = (typeof GIT_HOOKS)[number];

export interface Installed {
  path: string;
  /** `joined`: a line was added to a shell script. `chained`: another program was renamed, and is called. */
  change: 'written' | 'joined' | 'chained' | 'kept';
}

/** It only leaves a note for the watcher, so it needs neither Node nor a server. `readNote` reads that note. */
const RECORDER = `#!/bin/sh
# Written by "hookline git install-hooks". Notes what git has done, for Hookline to pick up.
own=$(git rev-parse --git-dir) || exit
# A rebase checks out and commits many times, and none of them is its result.
[ "$1" != pre-push ] && { [ -d "$own/rebase-merge" ] || [ -d "$own/rebase-apply" ]; } && exit
# A push to a URL leaves no trace to confirm it by, and the URL may hold a password.
case $2 in *:*) exit ;; esac
note=$(mktemp "\${0%/*}/notes/XXXXXXXXXX") || exit
printf '%s\\n' "$1" "$2" "$4" "$(git rev-parse HEAD)" "$(git symbolic-ref --quiet HEAD)" "$HOOKLINE_CAUSE" end >"$note"
`;

export interface Note {
  hook: GitHook;
  /** The previous commit of a checkout, or the remote of a push. */
  argument: string;
  /** A checkout changed the branch, not only some files. */
  isSwitch: boolean;
  commit: string;
  branch?: string;
  /** `HOOKLINE_CAUSE`, if a hook or an agent ran git. */
  cause?: string;
}

/** `undefined` for one that is not all there. */
export function readNote(text: string): Note | undefined {
  const [name, argument = '', flag, commit = '', ref, cause, end] = text.split('\n');
  const hook = GIT_HOOKS.find((known) => known === name);
  if (!hook || end !== 'end') return undefined;
  const branch = ref?.replace(/^refs\/heads\//, '');
  return {
    hook,
    argument,
    isSwitch: flag === '1',
    commit,
    branch: branch || undefined,
    cause: cause || undefined,
  };
}

const MARK = '# added by "hookline git install-hooks"';
const SHELL = /^#![^\n]*\b(ba|da|k|z)?sh\b[^\n]*\n/;

/** It names no path of this machine and does nothing in another repository, so it may be committed or shared. */
function lineFor(hook: GitHook): string {
  return `sh "$(git rev-parse --git-common-dir)/hookline/record" ${hook} "$@" </dev/null >/dev/null 2>&1 || : ${MARK}\n`;
}

/** Hookline's part in one repository's git hooks. */
export class GitHooks {
  readonly notesFolder: string;
  private readonly recorder: string;

  private constructor(
    private readonly git: Git,
    shared: string,
  ) {
    this.recorder = join(shared, 'hookline', 'record');
    this.notesFolder = join(shared, 'hookline', 'notes');
  }

  static async of(git: Git): Promise<GitHooks> {
    return new GitHooks(git, await git.sharedFolder());
  }

  /** Whether git would tell Hookline of all four. Another tool may have written its own hooks over ours. */
  async areInstalled(): Promise<boolean> {
    const folder = await this.folder();
    const scripts = await Promise.all(
      GIT_HOOKS.map((hook) => readFile(join(folder, hook), 'latin1').catch(ifMissing)),
    );
    return existsSync(this.recorder) && scripts.every((script) => script?.includes(MARK));
  }

  async install(): Promise<Installed[]> {
    const folder = await this.folder();
    if ((await stat(folder).catch(ifMissing))?.isDirectory() === false)
      throw new Error(`core.hooksPath is ${folder}, so git runs no hook; unset it first`);
    await mkdir(folder, { recursive: true });
    await mkdir(this.notesFolder, { recursive: true });
    await writeFile(this.recorder, RECORDER);
    const installed: Installed[] = [];
    for (const hook of GIT_HOOKS) {
      const path = join(folder, hook);
      installed.push({ path, change: await addTo(path, hook) });
    }
    return installed;
  }

  /** Follows `core.hooksPath`. */
  private folder(): Promise<string> {
    return this.git.run('rev-parse', '--path-format=absolute', '--git-path', 'hooks');
  }
}

/** A shell script keeps its name and place, since hook managers go by both. Our line comes first, as theirs may exit. */
async function addTo(path: string, hook: GitHook): Promise<Installed['change']> {
  const [stats, script = ''] = await Promise.all([
    lstat(path).catch(ifMissing),
    readFile(path, 'latin1').catch(ifMissing),
  ]);
  if (script.includes(MARK)) return 'kept';
  if (stats?.isFile() && (stats.mode & 0o100) !== 0 && SHELL.test(script)) {
    await writeFile(
      path,
      script.replace(SHELL, (first) => first + lineFor(hook)),
      'latin1',
    );
    return 'joined';
  }
  const earlier = `${path}.before-hookline`;
  if (stats && existsSync(earlier)) throw new Error(`${earlier} is in the way; move or delete it`);
  if (stats) await rename(path, earlier);
  const chain = stats ? '[ ! -x "$0.before-hookline" ] || exec "$0.before-hookline" "$@"\n' : '';
  await writeFile(path, `#!/bin/sh\n${lineFor(hook)}${chain}`, { mode: 0o755 });
  return stats ? 'chained' : 'written';
}
