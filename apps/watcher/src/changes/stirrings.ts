import { addAbortListener, once } from 'node:events';
import { basename, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import type { FSWatcher } from 'chokidar';
import { IGNORE_FILE } from './selection.js';
import type { Selection } from './selection.js';

/** The system drops notifications in a flood, without a word. After this many at once, every file is looked at. */
const FLOOD = 100;

/** The paths at which something may have changed. Each is given out once it has been left alone for a while. */
export class Stirrings {
  /** When a `.gitignore` changed, which puts the selection out of date. */
  staleAt?: number;
  private readonly due = new Map<string, number>();
  private readonly watcher: FSWatcher;
  private surveyAt?: number;
  private failure?: Error;
  private wake = new AbortController();

  constructor(
    root: string,
    private readonly selection: Selection,
    private readonly settle: number,
  ) {
    const isIgnoreFile = (path: string): boolean => basename(path) === IGNORE_FILE;
    this.watcher = watch(root, {
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      atomic: false,
      ignored: (absolute, stats) => {
        const path = relative(root, absolute);
        if (path === '' || isIgnoreFile(path)) return false;
        return !(
          (!stats?.isFile() && selection.enters(path)) ||
          (!stats?.isDirectory() && selection.has(path))
        );
      },
    })
      .on('all', (kind, absolute) => {
        const path = relative(root, absolute);
        if (isIgnoreFile(path)) this.staleAt ??= Date.now();
        // Files may come and go in a new folder before it is watched.
        if (kind.endsWith('Dir') || isIgnoreFile(path) || this.due.size >= FLOOD)
          this.surveyAt = Date.now() + settle;
        if (!kind.endsWith('Dir') && selection.has(path)) this.add(path);
        this.wake.abort();
      })
      .on('error', (error) => {
        this.failure = error as Error;
        this.wake.abort();
      });
  }

  async ready(): Promise<void> {
    await once(this.watcher, 'ready');
  }

  add(path: string): void {
    this.due.set(path, Date.now() + this.settle);
  }

  /** Waits for some paths to settle, for at most `patience`. `known` are those that a survey must look at even if they are gone. */
  async next(known: () => string[], patience: number, signal: AbortSignal): Promise<string[]> {
    if (this.due.size === 0 && this.surveyAt === undefined) {
      const wake = (this.wake = new AbortController());
      const stopping = addAbortListener(signal, wake.abort.bind(wake));
      await sleep(patience, undefined, { signal: wake.signal }).catch(() => undefined);
      stopping[Symbol.dispose]();
    }
    if (this.failure) throw this.failure;
    if (this.due.size === 0 && this.surveyAt === undefined) return [];
    await sleep(Math.min(this.settle / 2, patience), undefined, { signal }).catch(() => undefined);

    const now = Date.now();
    const settled = [...this.due].flatMap(([path, time]) => (time <= now ? path : []));
    for (const path of settled) this.due.delete(path);
    if (this.surveyAt === undefined || this.surveyAt > now) return settled;
    this.surveyAt = undefined;
    const all = new Set([...settled, ...(await this.selection.list()), ...known()]);
    return [...all].filter((path) => !this.due.has(path));
  }

  close(): Promise<void> {
    this.wake.abort();
    return this.watcher.close();
  }
}
