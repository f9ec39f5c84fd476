import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { shellLine } from '#workspace';
import { withLock } from './lock.js';
import { RepositoryFiles } from './repository-files.js';
import type { Streams } from './run-in-group.js';
import { gitEnvironment } from './settings.js';
import type { Settings } from './settings.js';
import { spawnGit } from './spawn-git.js';
import type { GitResult } from './spawn-git.js';
import { spawnAsTaskCode } from './task-code.js';
import type { TaskCheckout } from './task-code.js';

export class GitError extends Error {}

/** Commands that change no ref and no checkout, and so need not keep a lock. */
const QUERIES = new Set([
  ...['rev-parse', 'rev-list', 'for-each-ref', 'merge-base', 'log', 'show', 'cat-file', 'ls-tree', 'config'],
  ...['status', 'ls-files', 'diff', 'diff-tree', 'diff-index'],
  ...['merge-tree', 'commit-tree', 'pack-objects', 'unpack-objects'],
]);

interface Context {
  settings: Settings;
  /** The descriptor of each lock that is held, by its path. */
  locks: Record<string, number>;
  /** What `once` has been told, shared by all that were derived from one `Git`. */
  answers: Map<string, Promise<string>>;
  /** The task's or the queue's checkout that this git is in. */
  checkout?: TaskCheckout;
}

/** git in one folder: with no terminal to prompt on, and the settings of `settings.ts` in place of the user's. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly signal: AbortSignal,
    readonly env: Record<string, string> = {},
    private readonly context: Context = { settings: {}, locks: {}, answers: new Map() },
  ) {}

  private get isTaskCode(): boolean {
    return this.context.checkout !== undefined;
  }

  in(cwd: string): Git {
    return new Git(cwd, this.signal, this.env, this.context);
  }

  /** git in a checkout's own repository. It and all that is derived from it run as a task's code. */
  inCheckout(checkout: TaskCheckout): Git {
    return new Git(checkout.top, this.signal, this.env, { ...this.context, checkout });
  }

  with(settings: Settings): Git {
    return this.derive({ settings: { ...this.context.settings, ...settings } });
  }

  withEnv(env: Record<string, string>): Git {
    return new Git(this.cwd, this.signal, { ...this.env, ...env }, this.context);
  }

  until(signal: AbortSignal): Git {
    return new Git(this.cwd, AbortSignal.any([this.signal, signal]), this.env, this.context);
  }

  async top(): Promise<Git> {
    if (this.cwd === this.context.checkout?.top) return this;
    return this.in(this.files()?.top ?? (await this.run('rev-parse', '--show-toplevel')));
  }

  /** For a question whose answer does not change while a step runs, such as one about commits. */
  once(...args: string[]): Promise<string> {
    const { answers } = this.context;
    const key = [this.cwd, ...args].join('\0');
    const answer = answers.get(key) ?? this.run(...args);
    answers.set(key, answer);
    return answer;
  }

  /** Changes a checkout's files as its task's code, so that a link among them gains the task nothing. */
  async script(script: string, args: string[] = [], input?: string | Buffer): Promise<string> {
    const { exitCode, stdout, stderr } = await this.spawn(['/bin/sh', '-ec', script, 'sh', ...args], {
      input,
    });
    if (exitCode !== 0) throw new GitError(stderr);
    return stdout;
  }

  /** Runs several commands in one process, and so in one sandbox. Returns what each printed. */
  async runAll(...commands: string[][]): Promise<string[]> {
    const separator = randomUUID();
    const lines = commands.map((args) => shellLine('git', ...args));
    const git = commands.every(([command = '']) => QUERIES.has(command)) ? this.derive({ locks: {} }) : this;
    return (await git.script(lines.join(`; printf ${separator}; `))).split(separator);
  }

  async pipe(streams: Streams, ...args: string[]): Promise<string> {
    return succeeded(args, await this.spawn(['git', ...args], streams));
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

  async commitOf(name: string): Promise<string | undefined> {
    const files = this.files();
    if (!files?.holds(name))
      return this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
    const { commit, ref } = files.read(name);
    return ref === undefined ? commit : this.commitOf(ref);
  }

  async contains(later: string, earlier: string): Promise<boolean> {
    return later === earlier || (await this.ask('merge-base', '--is-ancestor', earlier, later)) !== undefined;
  }

  async ownFolder(): Promise<string> {
    if (this.cwd === this.context.checkout?.top) return join(this.cwd, '.git');
    return this.files()?.own ?? this.run('rev-parse', '--absolute-git-dir');
  }

  async branch(): Promise<string | undefined> {
    const files = this.files();
    const ref = files?.holds('HEAD')
      ? files.read('HEAD').ref
      : await this.ask('symbolic-ref', '--quiet', 'HEAD');
    return ref?.replace(/^refs\/heads\//, '');
  }

  async sharedFolder(): Promise<string> {
    if (this.cwd === this.context.checkout?.top) return this.ownFolder();
    return this.files()?.shared ?? this.run('rev-parse', '--path-format=absolute', '--git-common-dir');
  }

  /** A second writer waits for Hookline's lock, where git's own locks would fail it. A checkout's holder has one already. */
  async exclusively<Result>(work: (git: Git) => Promise<Result>): Promise<Result> {
    if (this.isTaskCode) return work(this);
    return this.holding(join(await this.sharedFolder(), 'hookline-lock'), work);
  }

  /** Re-entrant. Commands of the `git` given to `work` keep the lock even if this process dies. */
  holding<Result>(path: string, work: (git: Git) => Promise<Result>): Promise<Result> {
    const { locks } = this.context;
    if (path in locks) return work(this);
    return withLock(path, this.signal, (lock) => work(this.derive({ locks: { ...locks, [path]: lock } })));
  }

  attempt(args: string[], input = ''): Promise<GitResult> {
    return this.spawn(['git', ...args], { input });
  }

  private spawn(argv: string[], streams: Streams): Promise<GitResult> {
    const { cwd, signal, env } = this;
    const { settings, locks, checkout } = this.context;
    const kept = QUERIES.has(argv[1] ?? '') ? [] : Object.values(locks);
    const invocation = { ...streams, argv, cwd, signal, locks: kept };
    return checkout === undefined
      ? spawnGit({ ...invocation, env: gitEnvironment(env, settings) })
      : spawnAsTaskCode(invocation, checkout, env, settings);
  }

  /** A checkout's own files may be links to anywhere, so only its own git reads them. */
  private files(): RepositoryFiles | undefined {
    return this.isTaskCode ? undefined : RepositoryFiles.around(this.cwd);
  }

  private derive(changes: Partial<Context>): Git {
    return new Git(this.cwd, this.signal, this.env, { ...this.context, ...changes });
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
