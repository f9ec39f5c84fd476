import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { addAbortListener } from 'node:events';
import { join } from 'node:path';
import { PACKAGE_DIR } from '#workspace';
import { runInGroup } from './run-in-group.js';
import type { Ending, Start } from './run-in-group.js';

/**
 * Node starts a program with fork(2), which blocks it for a time that grows with its memory: about five times as long with
 * the embedded store as without. So a large process has a small one start its gits.
 */

export type LaunchRequest = { id: number; start: Start } | { id: number; abort: true };
export type LaunchAnswer = { id: number; ending: Ending };

const LARGE_BYTES = 250 * 1024 * 1024;
const IDLE_MS = 60_000;

let current: Launcher | undefined;

export function launch(start: Start, signal: AbortSignal): Promise<Ending> {
  // A file's descriptor cannot be sent to another process.
  const hasFiles = start.locks.length > 0 || typeof start.input === 'number' || start.output !== undefined;
  if (hasFiles || process.memoryUsage.rss() < LARGE_BYTES) return runInGroup(start, signal);
  if (!current?.isOpen) current = new Launcher();
  return current.run(start, signal);
}

class Launcher {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (ending: Ending) => void>();
  private readonly idle = setTimeout(() => {
    if (this.waiting.size === 0 && this.isOpen) this.child.disconnect();
  }, IDLE_MS).unref();
  private started = 0;

  constructor() {
    this.child = fork(join(PACKAGE_DIR, 'dist/libs/git/src/launcher-main.js'), {
      ...{ cwd: '/', env: {}, execArgv: [], detached: true },
      serialization: 'advanced',
      stdio: 'ignore',
    });
    this.child.on('message', ({ id, ending }: LaunchAnswer) => this.waiting.get(id)?.(ending));
    for (const event of ['error', 'disconnect'])
      this.child.on(event, () => {
        for (const end of this.waiting.values()) end({ startError: { message: 'its launcher has ended' } });
      });
    this.child.unref();
  }

  get isOpen(): boolean {
    return this.child.connected;
  }

  async run(start: Start, signal: AbortSignal): Promise<Ending> {
    const { child, waiting } = this;
    const id = ++this.started;
    const ended = new Promise<Ending>((resolve) => waiting.set(id, resolve));
    child.channel?.ref();
    child.send({ id, start } satisfies LaunchRequest);
    const stopping = addAbortListener(signal, () => child.send({ id, abort: true } satisfies LaunchRequest));
    const ending = await ended;
    stopping[Symbol.dispose]();
    waiting.delete(id);
    if (waiting.size === 0) child.channel?.unref();
    this.idle.refresh();
    return ending;
  }
}
