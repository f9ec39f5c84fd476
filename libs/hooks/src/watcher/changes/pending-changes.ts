import { addAbortListener, once } from 'node:events';
import { lstatSync, watch as watchFolder } from 'node:fs';
import type { FSWatcher as FolderWatcher } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { watch } from 'chokidar';
import type { FSWatcher } from 'chokidar';
import { IGNORE_FILE } from './git-ignores.js';
import type { WatchedPaths } from './watched-paths.js';
import { unlessUnreadable } from './unreadable.js';

/** The system drops notifications in a flood, and does not say so. After this many at once, every file is looked at. */
const FLOOD_NOTIFICATIONS = 100;
/** The newest paths go first, so that an edit need not wait behind a whole checkout. */
const MAX_AT_ONCE = 200;

export class PendingChanges {
  /** When a file of ignore rules changed, which puts the selection out of date. */
  staleAt?: number;
  private readonly due = new Map<string, number>();
  private readonly backlog = new Map<string, number>();
  private readonly watcher: FSWatcher;
  private readonly outerWatchers: FolderWatcher[];
  private surveyAt?: number;
  private failure?: Error;
  private alarmAt = Infinity;
  private alarm?: NodeJS.Timeout;
  private wake?: () => void;

  constructor(
    private readonly root: string,
    private readonly selection: WatchedPaths,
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
        if (isIgnoreFile(path)) this.markStale();
        // Files may come and go in a new folder before it is watched.
        if (kind.endsWith('Dir') || this.due.size >= FLOOD_NOTIFICATIONS) this.survey();
        if (!kind.endsWith('Dir') && selection.has(path)) this.add(path);
      })
      .on('error', this.fail);
    this.outerWatchers = (selection.ignores?.outer ?? []).flatMap(({ file }) => this.watchOuter(file) ?? []);
  }

  async ready(): Promise<void> {
    await once(this.watcher, 'ready');
  }

  add(path: string): void {
    this.due.set(path, Date.now() + this.settle);
    this.wakeIn(this.settle);
  }

  wakeIn(ms: number): void {
    if (performance.now() + ms >= this.alarmAt) return;
    this.alarmAt = performance.now() + ms;
    clearTimeout(this.alarm);
    this.alarm = setTimeout(() => {
      this.alarm = undefined;
      this.wake?.();
    }, ms);
  }

  /** `known` gives the paths that a full scan must check even if they no longer exist. */
  async next(known: () => string[], signal: AbortSignal): Promise<string[]> {
    const hasRung = this.alarm === undefined && this.alarmAt !== Infinity;
    if (!hasRung) {
      const woken = new Promise<void>((resolve) => (this.wake = resolve));
      const stopping = addAbortListener(signal, () => this.wake?.());
      await woken;
      stopping[Symbol.dispose]();
    }
    this.alarmAt = Infinity;
    if (this.failure) throw this.failure;

    const now = Date.now();
    const settled = [...this.due].flatMap(([path, time]) => (time <= now ? path : []));
    for (const path of settled) this.due.delete(path);
    const isSurveyDue = this.surveyAt !== undefined && this.surveyAt <= now;
    if (isSurveyDue) this.surveyAt = undefined;
    if (this.due.size > 0 || this.surveyAt !== undefined) this.wakeIn(this.settle / 2);
    const surveyed = isSurveyDue ? [...(await this.selection.list()), ...known()] : [];
    for (const path of new Set([...settled, ...surveyed])) this.backlog.set(path, this.changedAt(path));
    const newest = [...this.backlog]
      .sort(([, a], [, b]) => a - b)
      .slice(-MAX_AT_ONCE)
      .map(([path]) => path);
    for (const path of newest) this.backlog.delete(path);
    if (this.backlog.size > 0) this.wakeIn(0);
    return newest.filter((path) => !this.due.has(path));
  }

  close(): Promise<void> {
    this.alarmAt = -Infinity;
    clearTimeout(this.alarm);
    for (const watcher of this.outerWatchers) watcher.close();
    return this.watcher.close();
  }

  /** Notifications in a burst arrive out of order, so the time is read from the file. A deleted file sorts last. */
  private changedAt(path: string): number {
    try {
      return lstatSync(join(this.root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0;
    } catch (error) {
      unlessUnreadable(error);
      return 0;
    }
  }

  private survey(): void {
    this.surveyAt = Date.now() + this.settle;
    this.wakeIn(this.settle);
  }

  private markStale(): void {
    this.staleAt ??= Date.now();
    this.survey();
  }

  private readonly fail = (error: unknown): void => {
    this.failure = error as Error;
    this.wakeIn(0);
  };

  /** The file's folder is watched, since the file may not exist yet, or be saved by a rename. */
  private watchOuter(file: string): FolderWatcher | undefined {
    try {
      return watchFolder(dirname(file), (_kind, name) => {
        if (name === basename(file)) this.markStale();
      }).on('error', this.fail);
    } catch (error) {
      unlessUnreadable(error);
      return undefined;
    }
  }
}
