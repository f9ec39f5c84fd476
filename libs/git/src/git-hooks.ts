import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, rename, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ifMissing } from '#contracts';
import { replaceFile } from '#workspace';
import type { Git } from './git.js';
import { chainingScript, MARK, newScript, withLine, withoutLine } from './hook-scripts.js';
import { GIT_HOOKS, RECORDER } from './notes.js';
import type { GitHook } from './notes.js';

export interface Installed {
  path: string;
  /** `joined`: a line was added to a shell script. `chained`: another program was renamed, and is called. */
  change: 'written' | 'joined' | 'chained' | 'kept';
}

export class GitHooks {
  readonly notesFolder: string;
  readonly recorder: string;

  private constructor(
    private readonly git: Git,
    readonly shared: string,
  ) {
    this.recorder = join(shared, 'hookline', 'record');
    this.notesFolder = join(shared, 'hookline', 'notes');
  }

  static async of(git: Git): Promise<GitHooks> {
    return new GitHooks(git, await git.sharedFolder());
  }

  /** Another tool may have overwritten the hooks. */
  async areInstalled(): Promise<boolean> {
    const folder = await this.folder();
    const isActive = async (path: string): Promise<boolean> =>
      (await readScript(path)).includes(MARK) && ((await stat(path)).mode & 0o100) !== 0;
    const active = await Promise.all(GIT_HOOKS.map((hook) => isActive(join(folder, hook))));
    return existsSync(this.recorder) && active.every(Boolean);
  }

  async install(): Promise<Installed[]> {
    const folder = await this.folder();
    if ((await stat(folder).catch(ifMissing))?.isDirectory() === false)
      throw new Error(`core.hooksPath is ${folder}, so git runs no hook; unset it first`);
    await mkdir(folder, { recursive: true });
    await mkdir(this.notesFolder, { recursive: true });
    return this.git.holding(join(this.shared, 'hookline', 'install-lock'), async () => {
      if ((await readScript(this.recorder)) !== RECORDER) writeScript(this.recorder, RECORDER, 0o644);
      const installed: Installed[] = [];
      for (const hook of GIT_HOOKS) {
        const path = join(folder, hook);
        installed.push({ path, change: await this.addTo(path, hook) });
      }
      return installed;
    });
  }

  /** Installs again what another tool has replaced, unless that would show as a change in the user's checkout. */
  async restore(): Promise<Installed[]> {
    if (!existsSync(this.recorder)) return [];
    const [folder, top] = [await this.folder(), await this.git.top()];
    if ((await stat(folder).catch(ifMissing))?.isDirectory() !== true) return [];
    if (`${folder}/`.startsWith(`${top.cwd}/`) && !folder.startsWith(`${this.shared}/`)) {
      const ignored = await top.ask('check-ignore', '--', ...GIT_HOOKS.map((hook) => join(folder, hook)));
      if (ignored?.split('\n').length !== GIT_HOOKS.length) return [];
    }
    return (await this.install()).filter(({ change }) => change !== 'kept');
  }

  folder(): Promise<string> {
    return this.git.run('rev-parse', '--path-format=absolute', '--git-path', 'hooks');
  }

  /** A shell script keeps its name and place, since hook managers go by both. */
  private async addTo(path: string, hook: GitHook): Promise<Installed['change']> {
    const [stats, script] = await Promise.all([lstat(path).catch(ifMissing), readScript(path)]);
    if (stats?.isSymbolicLink() && script.includes(MARK)) return 'kept';
    const isOnlyOurs = !stats || (script.includes(MARK) && withoutLine(script) === '#!/bin/sh\n');
    const isRun = stats?.isFile() && (stats.mode & 0o100) !== 0;
    const text = isOnlyOurs
      ? newScript(hook, await this.expectsLfs())
      : isRun
        ? withLine(hook, script)
        : undefined;
    if (isRun && text === script) return 'kept';

    await removeLineFromCopies(path);
    if (text !== undefined) {
      writeScript(path, text, stats && isRun ? stats.mode : 0o755);
      return isOnlyOurs ? 'written' : 'joined';
    }
    const earlier = `${path}.before-hookline`;
    if (existsSync(earlier) && (await readScript(earlier)) !== script)
      throw new Error(`${earlier} is in the way; move or delete it`);
    await rename(path, earlier);
    writeScript(path, chainingScript(hook), 0o755);
    return 'chained';
  }

  /** The pre-commit framework runs the hook that it displaces, and cannot run one without a "#!" line. */
  private async expectsLfs(): Promise<boolean> {
    if ((await this.git.ask('lfs', 'version')) === undefined) return false;
    return !existsSync(join((await this.git.top()).cwd, '.pre-commit-config.yaml'));
  }
}

/** A tool that displaced our hook may go on calling it as `NAME.legacy`, which would note everything twice. */
async function removeLineFromCopies(path: string): Promise<void> {
  for (const entry of await readdir(dirname(path), { withFileTypes: true })) {
    if (!entry.isFile() || !entry.name.startsWith(`${basename(path)}.`)) continue;
    const copy = join(dirname(path), entry.name);
    const script = await readScript(copy);
    if (script.includes(MARK)) writeScript(copy, withoutLine(script), (await stat(copy)).mode);
  }
}

/** `latin1` gives any bytes back as they were. */
async function readScript(path: string): Promise<string> {
  return (await readFile(path, 'latin1').catch(ifMissing)) ?? '';
}

/** Replaces a script by a rename, since a shell may be reading the old one. */
function writeScript(path: string, script: string, mode: number): void {
  replaceFile(path, script, { encoding: 'latin1', mode });
}
