import { statSync, watch } from 'node:fs';
import type { FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Wakeup } from './wakeup.js';

/** How often to look when the system refuses to watch a path, as it does past its limit on watches. */
const UNWATCHED_MS = 2000;

export class FileWakeup extends Wakeup {
  private watchers: FSWatcher[] = [];
  private isWatchingAll = true;

  constructor(
    signal: AbortSignal,
    private readonly onChange?: () => void,
  ) {
    super(signal);
  }

  /** Wakes when one of these files changes, or an entry of one of these folders. They need not exist yet. */
  watch(paths: string[]): void {
    const earlier = this.watchers;
    this.isWatchingAll = true;
    this.watchers = paths.flatMap((path) => this.watcherOf(path));
    for (const watcher of earlier) watcher.close();
  }

  override wait(longestMs: number): Promise<void> {
    return super.wait(this.isWatchingAll ? longestMs : Math.min(longestMs, UNWATCHED_MS));
  }

  close(): void {
    this.watch([]);
  }

  /** A file, or a missing path, is watched by its name in the nearest folder that exists. */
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
