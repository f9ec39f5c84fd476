import { join } from 'node:path';
import { runsTaskHooks, spawnWithConfinedHooks } from './confined-hooks.js';
import { withLock } from './lock.js';
import { gitEnvironment } from './settings.js';
import type { Settings } from './settings.js';
import { spawnGit } from './spawn-git.js';
import type { GitResult } from './spawn-git.js';

export class GitError extends Error {}

/** git in one folder: with no terminal to prompt on, and the settings of `settings.ts` in place of the user's. */
export class Git {
  private environment?: NodeJS.ProcessEnv;

  constructor(
    readonly cwd: string,
    readonly signal: AbortSignal,
    private readonly env: Record<string, string> = {},
    private readonly settings: Settings = {},
    /** The descriptor of each lock that is held, by its path. */
    private readonly locks: Record<string, number> = {},
    /** A folder of the user's own checkout. */
    private readonly home = cwd,
  ) {}

  in(cwd: string): Git {
    return new Git(cwd, this.signal, this.env, this.settings, this.locks, this.home);
  }

  with(settings: Settings): Git {
    return new Git(this.cwd, this.signal, this.env, { ...this.settings, ...settings }, this.locks, this.home);
  }

  withEnv(env: Record<string, string>): Git {
    return new Git(this.cwd, this.signal, { ...this.env, ...env }, this.settings, this.locks, this.home);
  }

  until(signal: AbortSignal): Git {
    return new Git(
      this.cwd,
      AbortSignal.any([this.signal, signal]),
      this.env,
      this.settings,
      this.locks,
      this.home,
    );
  }

  async top(): Promise<Git> {
    return this.in(await this.run('rev-parse', '--show-toplevel'));
  }

  async run(...args: string[]): Promise<string> {
    return succeeded(args, await this.attempt(args));
  }

  async feed(names: string[], ...args: string[]): Promise<string> {
    return succeeded(args, await this.attempt(args, names.map((name) => `${name}\0`).join('')));
  }

  async names(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split('\0').filter(Boolean);
  }

  async lines(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split('\n').filter(Boolean);
  }

  /** For a question that git answers with its exit code: what it printed, or `undefined` for no. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args);
    return exitCode === 0 ? stdout : undefined;
  }

  commitOf(ref: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  }

  async contains(later: string, earlier: string): Promise<boolean> {
    return (await this.ask('merge-base', '--is-ancestor', earlier, later)) !== undefined;
  }

  ownFolder(): Promise<string> {
    return this.run('rev-parse', '--absolute-git-dir');
  }

  async branch(): Promise<string | undefined> {
    return (await this.ask('symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '');
  }

  sharedFolder(): Promise<string> {
    return this.run('rev-parse', '--path-format=absolute', '--git-common-dir');
  }

  /** A second writer waits for Hookline's lock, where git's own locks would fail it. */
  async exclusively<Result>(work: (git: Git) => Promise<Result>): Promise<Result> {
    return this.holding(join(await this.sharedFolder(), 'hookline-lock'), work);
  }

  /** Re-entrant. Commands of the `git` given to `work` keep the lock even if this process dies. */
  holding<Result>(path: string, work: (git: Git) => Promise<Result>): Promise<Result> {
    if (path in this.locks) return work(this);
    return withLock(path, this.signal, (lock) =>
      work(
        new Git(this.cwd, this.signal, this.env, this.settings, { ...this.locks, [path]: lock }, this.home),
      ),
    );
  }

  attempt(args: string[], input = ''): Promise<GitResult> {
    const { cwd, signal } = this;
    const locks = Object.values(this.locks);
    const env = (this.environment ??= gitEnvironment(this.env, this.settings));
    const invocation = { args, input, cwd, signal, locks, env };
    return runsTaskHooks(invocation, this.home)
      ? spawnWithConfinedHooks(invocation, this.env, this.settings)
      : spawnGit(invocation);
  }
}

function succeeded([command]: string[], { exitCode, stdout, stderr }: GitResult): string {
  if (exitCode !== 0 && stderr.startsWith('fatal: not a git repository ('))
    throw new GitError(
      `git ${command} failed, as the workspace is not a git repository; run "git init" in it`,
    );
  if (exitCode === 0) return stdout;
  const printed = [stderr, stdout].join('\n').trim() || 'it printed nothing; a git hook may have refused it';
  throw new GitError(`git ${command} failed: ${printed}`);
}
