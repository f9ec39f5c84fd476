import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { BIN_DIR } from '#workspace';
import { Program } from './program.js';

export const BIN = join(BIN_DIR, 'hookline');

/** A test's processes are short-lived, and these spare a third of the time that each takes to start. A benchmark has none. */
const NODE_FLAGS = process.env.JEST_WORKER_ID
  ? ['--no-opt', '--liftoff-only', '--single-threaded', '--min-semi-space-size=32']
  : [];

/** A git repository in a temporary folder, and a user with a home of their own who types commands in it. */
export class Repository {
  readonly scratch = join(realpathSync(tmpdir()), `hookline-test-${randomUUID()}`);
  readonly root = join(this.scratch, 'repo');
  readonly dataDir = join(this.root, '.git/hookline/data');
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: this.scratch,
    XDG_CONFIG_HOME: join(this.scratch, 'config'),
    HOOKLINE_KEEP_AWAKE: 'off',
    HOOKLINE_SANDBOX: process.env.HOOKLINE_SANDBOX,
  };

  create(files: Record<string, string> = {}): this {
    mkdirSync(this.root, { recursive: true });
    this.git('init', '--quiet', '--initial-branch=main');
    appendFileSync(this.path('.git/config'), '[user]\nname = Zoë Tester\nemail = tester@example.com\n');
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    return this;
  }

  git(...args: string[]): string {
    return this.output('git', args);
  }

  /** Commits all that there is, and these files. Returns the commit. */
  commit(message: string, files: Record<string, string> = {}): string {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    const script =
      'git add --all && git commit --quiet --allow-empty --message "$0" >&2 && git rev-parse HEAD';
    return this.output('sh', ['-c', script, message]);
  }

  /** Makes a bare repository its `origin`, and returns a way to run git in that. */
  addRemote(): (...args: string[]) => string {
    const bare = join(this.scratch, 'origin.git');
    this.git('init', '--quiet', '--bare', '--initial-branch=main', bare);
    this.git('remote', 'add', 'origin', bare);
    return (...args) => this.git('--git-dir', bare, ...args);
  }

  path(path: string): string {
    return join(this.root, path);
  }

  write(path: string, content: string | Buffer): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  /** Writes a shell script that can be run. */
  script(path: string, body: string): void {
    this.write(path, `#!/bin/sh\n${body}\n`);
    chmodSync(this.path(path), 0o755);
  }

  has(path: string): boolean {
    return existsSync(this.path(path));
  }

  read(path: string): string {
    return readFileSync(this.path(path), 'utf8');
  }

  /** None when the file does not exist yet. */
  lines(path: string): string[] {
    return this.has(path) ? this.read(path).split('\n').slice(0, -1) : [];
  }

  async run(
    args: string[],
    { env = {}, cwd = this.root, input }: { env?: NodeJS.ProcessEnv; cwd?: string; input?: string } = {},
  ) {
    const options = {
      cwd,
      input,
      env: { ...this.env, ...env },
      extendEnv: false,
      reject: false,
      timeout: 100_000,
    };
    const { exitCode, stdout, stderr } = await execa(
      process.execPath,
      [...NODE_FLAGS, BIN, ...args],
      options,
    );
    return { exitCode, stdout, stderr };
  }

  launch(
    args: string[],
    env: NodeJS.ProcessEnv = {},
    { cwd = this.root, before = [] as string[] } = {},
  ): Program {
    const options = { cwd, env: { ...this.env, ...env } };
    return new Program(
      `hookline ${args.join(' ')}`,
      [...before, process.execPath, ...NODE_FLAGS, BIN, ...args],
      options,
    );
  }

  /** Runs a program of the user's own in the repository. */
  launchScript(file: string, env: NodeJS.ProcessEnv = {}): Program {
    return new Program(file, [process.execPath, ...NODE_FLAGS, file], {
      cwd: this.root,
      env: { ...this.env, ...env },
    });
  }

  destroy(): void {
    rmSync(this.scratch, { recursive: true, force: true });
  }

  private output(program: string, args: string[]): string {
    const options = { cwd: this.root, env: this.env, stdio: 'pipe', maxBuffer: Infinity } as const;
    return execFileSync(program, args, options)
      .toString()
      .replace(/\r?\n$/, '');
  }
}
