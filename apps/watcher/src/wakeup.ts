import { addAbortListener } from 'node:events';
import { statSync, watch } from 'node:fs';
import type { FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';

/** How often to look when the system refuses to watch a path, as it does past its limit on watches. */
const UNWATCHED_MS = 2000;

/** Lets a loop sleep until there may be something to do. What happens while the loop works ends its next wait. */
export class Wakeup {
  private watchers: FSWatcher[] = [];
  private isWatchingAll = true;
  private isDue = false;
  private endWait?: () => void;

  constructor(
    private readonly signal: AbortSignal,
    private readonly onChange?: () => void,
  ) {}

  readonly wake = (): void => {
    this.isDue = true;
    this.endWait?.();
  };

  /** Wakes when one of these files changes, or an entry of one of these folders. They need not exist yet. */
  watch(paths: string[]): void {
    const earlier = this.watchers;
    this.isWatchingAll = true;
    this.watchers = paths.flatMap((path) => this.watcherOf(path));
    for (const watcher of earlier) watcher.close();
  }

  async wait(longestMs: number): Promise<void> {
    if (!this.isDue && !this.signal.aborted) {
      const timer = setTimeout(this.wake, this.isWatchingAll ? longestMs : Math.min(longestMs, UNWATCHED_MS));
      const stopping = addAbortListener(this.signal, this.wake);
      await new Promise<void>((resolve) => (this.endWait = resolve));
      clearTimeout(timer);
      stopping[Symbol.dispose]();
    }
    this.isDue = false;
  }

  close(): void {
    this.watch([]);
  }

  /** What is not a folder is watched by its name, in the nearest folder that exists. */
  private watcherOf(path: string, name?: string): FSWatcher[] {
    const changed = (): void => {
      this.onChange?.();
      this.wake();
    };
    try {
      if (!isFolder(path)) return this.watcherOf(dirname(path), basename(path));
      const watcher = watch(path, (_event, entry) => {
        if (name === undefined || entry === null || entry === name || entry === basename(path)) changed();
      });
      // The folder was created between the check and the start of the watch.
      if (name !== undefined && isFolder(`${path}/${name}`)) changed();
      return [watcher.on('error', changed)];
    } catch {
      this.isWatchingAll = false;
      return [];
    }
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
