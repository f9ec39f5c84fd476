import { spawn } from 'node:child_process';
import type { SpawnOptions } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { HooklineError } from '#contracts';
import type { Log } from '#engine/service';
import { watchLifeline } from '#workspace';
import { STORE_LOST_EXIT_CODE } from '../flags.js';

export interface Program {
  name: string;
  argv: string[];
  options?: Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'>;
  ready: RegExp;
  onLine?: (line: string) => void;
  /** Called if the process exits because its store is gone. The process is then not started again. */
  onStoreLost?: () => void;
}

/** The lifeline is the shell's stdin, which Node closes when the child exits. */
const ENDS_WITH_PARENT = `exec 3<&0; ${watchLifeline({ onCut: 'kill -s INT $$' })} exec "$@" </dev/null 3<&-`;
const RESTART_MS = 1000;
const LINES_KEPT = 5;

/** A child that has once been ready is started again whenever it ends. */
export class Child {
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
      const { how, stderrTail } = await this.run(onReady);
      if (signal.aborted) return;
      if (!this.wasReady)
        throw new HooklineError('unavailable', `${name} did not start:\n${stderrTail.join('\n') || how}`);
      this.log.warn({ stderrTail }, `${name} ${how}, and will start again`);
    } while (await sleep(RESTART_MS, true, { signal }).catch(() => false));
  }

  private run(onReady: (line: string) => void): Promise<{ how: string; stderrTail: string[] }> {
    const { argv, options, ready, onLine, onStoreLost } = this.program;
    // The child gets its own process group, so Ctrl-C reaches only the parent, which stops the cluster in order.
    const child = spawn('/bin/sh', ['-c', ENDS_WITH_PARENT, 'sh', ...argv], { ...options, detached: true });
    const release = (): unknown => child.stdin.destroy();
    this.stopping.signal.addEventListener('abort', release);

    let stderrTail: string[] = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        stderrTail = [...stderrTail, line].slice(-LINES_KEPT);
        if (input === child.stderr) onLine?.(line);
        if (!ready.test(line)) return;
        this.wasReady = true;
        onReady(line);
      });
    }
    return new Promise((resolve) => {
      const ended = (how: string): void => {
        this.stopping.signal.removeEventListener('abort', release);
        resolve({ how, stderrTail });
      };
      child.on('error', (error) => {
        ended(`could not be run: ${error.message}`);
      });
      child.on('close', (code, signal) => {
        if (code === STORE_LOST_EXIT_CODE && this.wasReady) {
          this.stopping.abort();
          onStoreLost?.();
        }
        ended(signal ? `was killed by ${signal}` : `exited with code ${code}`);
      });
    });
  }
}
