import { spawn } from 'node:child_process';
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { until } from './until.js';

/** A long-running process that a test has started. */
export class Program {
  stdout = '';
  stderr = '';
  hasExited = false;
  readonly exited: Promise<number | null>;
  private readonly child: ChildProcess;

  constructor(
    private readonly name: string,
    [file = '', ...args]: string[],
    options: SpawnOptions,
  ) {
    this.child = spawn(file, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.child.on('error', (error) => (this.stderr += error.message));
    this.exited = new Promise((resolve) => {
      this.child.on('close', (code) => {
        this.hasExited = true;
        resolve(code);
      });
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Null while it runs, and if a signal ended it. */
  get exitCode(): number | null {
    return this.child.exitCode;
  }

  /** Waits until it has printed this, and fails with its output if it exits first. */
  async says(pattern: RegExp): Promise<void> {
    const hasSaid = () => pattern.test(this.stdout + this.stderr);
    await until(`${this.name} to print ${pattern}`, () => hasSaid() || this.hasExited).catch(() => undefined);
    if (!hasSaid())
      throw new Error(`${this.name} did not print ${pattern}, but:\n${this.stdout}${this.stderr}`);
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.signal(signal);
    return this.exited;
  }
}
