import { spawn } from 'node:child_process';
import type { SpawnOptions } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { HooklineError } from '#contracts';
import type { Log } from '#service';

export interface Program {
  name: string;
  argv: string[];
  options?: Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'>;
  /** The line by which it says that it is ready. */
  ready: RegExp;
  /** Takes what it writes to stderr. */
  onLine?: (line: string) => void;
}

/** Becomes the program, and interrupts it when stdin closes: so it ends with its parent, however that dies. */
const ON_A_LIFELINE =
  'exec 3<&0; (read -r _ <&3; kill -s INT $$) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';
const RESTART_MS = 1000;
const LINES_KEPT = 5;

/** One process of a cluster. Once it has been ready, it is started again whenever it ends. */
export class Child {
  /** Resolves with the line that said so, and rejects with its last words if it ends first. */
  readonly ready: Promise<string>;
  private readonly stopping = new AbortController();
  private readonly supervising: Promise<void>;
  private wasReady = false;

  constructor(
    private readonly program: Program,
    private readonly log: Log,
  ) {
    let onReady!: (line: string) => void;
    const said = new Promise<string>((resolve) => (onReady = resolve));
    this.supervising = this.supervise(onReady);
    this.ready = Promise.race([said, this.supervising.then(() => '')]);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.allSettled([this.supervising]);
  }

  private async supervise(onReady: (line: string) => void): Promise<void> {
    const { signal } = this.stopping;
    const { name } = this.program;
    do {
      const { how, lastWords } = await this.run(onReady);
      if (signal.aborted) return;
      if (!this.wasReady)
        throw new HooklineError('unavailable', `${name} did not start:\n${lastWords.join('\n') || how}`);
      this.log.warn({ lastWords }, `${name} ${how}, and will start again`);
    } while (await sleep(RESTART_MS, true, { signal }).catch(() => false));
  }

  private run(onReady: (line: string) => void): Promise<{ how: string; lastWords: string[] }> {
    const { argv, options, ready, onLine } = this.program;
    // In a group of its own, Ctrl-C reaches only the parent, which stops the cluster in order.
    const child = spawn('/bin/sh', ['-c', ON_A_LIFELINE, 'sh', ...argv], { ...options, detached: true });
    const release = (): unknown => child.stdin.destroy();
    this.stopping.signal.addEventListener('abort', release);

    let lastWords: string[] = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        lastWords = [...lastWords, line].slice(-LINES_KEPT);
        if (input === child.stderr) onLine?.(line);
        if (!ready.test(line)) return;
        this.wasReady = true;
        onReady(line);
      });
    }
    return new Promise((resolve) => {
      const ended = (how: string): void => {
        this.stopping.signal.removeEventListener('abort', release);
        resolve({ how, lastWords });
      };
      child.on('error', (error) => {
        ended(`could not be run: ${error.message}`);
      });
      child.on('close', (code, signal) => {
        ended(signal ? `was killed by ${signal}` : `exited with code ${code}`);
      });
    });
  }
}
