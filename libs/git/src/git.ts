import { addAbortListener } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import { hasCode, MissingDependency } from '#contracts';
import { inheritedEnvironment, sendSignal } from '#workspace';
import { withLock } from './lock.js';

export class GitError extends Error {}

interface Ending {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

const GRACE_MS = 2000;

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
    readonly signal: AbortSignal,
    private readonly env: Record<string, string> = {},
  ) {}

  in(cwd: string): Git {
    return new Git(cwd, this.signal, this.env);
  }

  /** What it printed. A failure throws git's own words. */
  async run(...args: string[]): Promise<string> {
    return succeeded(args, await this.attempt(args));
  }

  /** For a command that reads names from stdin, each ended by a NUL. */
  async feed(names: string[], ...args: string[]): Promise<string> {
    return succeeded(args, await this.attempt(args, names.map((name) => `${name}\0`).join('')));
  }

  /** For a command that prints names, each ended by a NUL. */
  async names(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split('\0').filter(Boolean);
  }

  /** For a question that git answers with its exit code: what it printed, or `undefined` for no. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args);
    return exitCode === 0 ? stdout : undefined;
  }

  commitOf(ref: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  }

  /** None when HEAD is detached. */
  async branch(): Promise<string | undefined> {
    return (await this.ask('symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '');
  }

  /** The folder that all of the repository's worktrees share. */
  sharedFolder(): Promise<string> {
    return this.run('rev-parse', '--path-format=absolute', '--git-common-dir');
  }

  /** git's own locks fail a second writer where this one makes it wait. It covers the repository's worktrees too. */
  async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return withLock(join(await this.sharedFolder(), 'hookline-lock'), this.signal, work);
  }

  async attempt(args: string[], input = ''): Promise<Ending> {
    this.signal.throwIfAborted();
    const child = execa('git', args, {
      cwd: this.cwd,
      env: { ...inheritedEnvironment(), ...NEVER_PROMPT, LC_ALL: 'C', ...this.env },
      extendEnv: false,
      input,
      detached: true,
      reject: false,
    });
    // The whole group, since one of git's hooks or its ssh may be what hangs.
    const stopping = addAbortListener(this.signal, () => {
      if (child.pid === undefined) return;
      sendSignal(-child.pid, 'SIGTERM');
      const last = setTimeout(sendSignal, GRACE_MS, -child.pid, 'SIGKILL');
      void child.then(() => {
        clearTimeout(last);
      });
    });
    const result = await child;
    stopping[Symbol.dispose]();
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

function succeeded([command]: string[], { exitCode, stdout, stderr }: Ending): string {
  if (exitCode !== 0 && stderr.startsWith('fatal: not a git repository'))
    throw new GitError(
      `git ${command} failed, as the workspace is not a git repository; run "git init" in it`,
    );
  if (exitCode !== 0) throw new GitError(`git ${command} failed: ${[stderr, stdout].join('\n').trim()}`);
  return stdout;
}
