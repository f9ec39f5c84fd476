import { join } from 'node:path';
import { execa } from 'execa';
import { hasCode, MissingDependency } from '#contracts';
import { withLock } from './lock.js';

export class GitError extends Error {}

const NEVER_PROMPT = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_EDITOR: 'true',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
};

/** git in one folder: with no shell, no terminal to prompt on, and none of Hookline's own settings. */
export class Git {
  constructor(
    readonly cwd: string,
    private readonly signal: AbortSignal,
    private readonly env: Record<string, string> = {},
  ) {}

  in(cwd: string): Git {
    return new Git(cwd, this.signal, this.env);
  }

  /** What it printed. A failure throws git's own words. */
  async run(...args: string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await this.attempt(args);
    if (exitCode !== 0) throw new GitError(`git ${args[0]} failed: ${[stderr, stdout].join('\n').trim()}`);
    return stdout;
  }

  /** For a question that git answers with its exit code: what it printed, or `undefined` for no. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args);
    return exitCode === 0 ? stdout : undefined;
  }

  commitOf(ref: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  }

  /** git's own locks fail a second writer where this one makes it wait. It covers the repository's worktrees too. */
  async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const shared = await this.run('rev-parse', '--path-format=absolute', '--git-common-dir');
    return withLock(join(shared, 'hookline-lock'), this.signal, work);
  }

  private async attempt(args: string[]): Promise<{ exitCode?: number; stdout: string; stderr: string }> {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HOOKLINE_'));
    const result = await execa('git', args, {
      cwd: this.cwd,
      env: { ...Object.fromEntries(inherited), ...NEVER_PROMPT, LC_ALL: 'C', ...this.env },
      extendEnv: false,
      stdin: 'ignore',
      detached: true,
      cancelSignal: this.signal,
      reject: false,
    });
    this.signal.throwIfAborted();
    if (hasCode(result, 'ENOENT') && !result.message?.includes('"cwd"'))
      throw new MissingDependency('install git');
    return {
      exitCode: result.exitCode,
      stdout: result.stdout,
      stderr: result.stderr || (result.exitCode === undefined ? (result.message ?? '') : ''),
    };
  }
}
