import type { Commit, HooklineEvent } from '#contracts';
import type { EventFilter } from './event-filter.js';
import type { EventStore } from './event-store.js';

const QUIET_MS = 1000;
/** The commits of two writers often reach the bus in the other order, and the earlier one is then just behind. */
const GAP_MS = 10;
const MAX_BUFFERED = 1000;

/**
 * Reads the history in order, with nothing missed or repeated. The bus is only a shortcut: a commit's events are taken
 * from it when that commit is the next one due, and from the store at the start, on a gap, and after a quiet second.
 */
export class Reader {
  private delivered: Commit[] = [];
  /** The highest position that a writer has announced. */
  private announced = 0;
  private behind = true;
  private gap?: NodeJS.Timeout;
  private wake?: () => void;

  constructor(
    private readonly store: Pick<EventStore, 'read' | 'head'>,
    private position: number,
    private readonly filter: Omit<EventFilter, 'after' | 'descending'> = {},
  ) {}

  /** Takes a commit from the bus. A commit carries only published events, so the filter must be `published`. */
  readonly deliver = (commit: Commit): void => {
    this.announced = Math.max(this.announced, commit.through);
    if (this.delivered.length < MAX_BUFFERED) this.delivered.push(commit);
    else this.behind = true;
    this.wake?.();
  };

  readonly nudge = (): void => {
    this.behind = true;
    this.wake?.();
  };

  async *batches(signal: AbortSignal): AsyncGenerator<HooklineEvent[], void> {
    const stop = (): void => this.wake?.();
    signal.addEventListener('abort', stop);
    try {
      while (!signal.aborted) {
        let batch = this.takeDelivered();
        const isReading = batch.length === 0 && this.behind;
        if (isReading) batch = await this.takeStored();
        if (batch.length > 0) yield batch;
        else if (!isReading) await this.rest(signal);
      }
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  private takeDelivered(): HooklineEvent[] {
    const batch: HooklineEvent[] = [];
    for (const commit of this.delivered.splice(0).sort((a, b) => a.after - b.after)) {
      const { after, through, events } = commit;
      if (through <= this.position) continue;
      if (after > this.position) {
        this.delivered.push(commit);
      } else if (!events) {
        this.behind = true;
      } else {
        batch.push(...events.filter(({ position }) => position > this.position));
        this.position = through;
      }
    }
    if (batch.length > 0 || this.delivered.length === 0) this.forgetGap();
    if (this.delivered.length > 0) this.gap ??= setTimeout(this.nudge, GAP_MS).unref();
    return batch;
  }

  private async takeStored(): Promise<HooklineEvent[]> {
    this.behind = false;
    this.forgetGap();
    // Skips past the events that did not match, so that they are not searched again.
    const searched =
      (this.filter.type ?? this.filter.subject) === undefined ? this.announced : await this.store.head();
    const { events, more } = await this.store.read({ ...this.filter, after: this.position });
    this.position = events.at(-1)?.position ?? this.position;
    if (more) this.behind = true;
    else this.position = Math.max(this.position, searched);
    return events;
  }

  private forgetGap(): void {
    clearTimeout(this.gap);
    this.gap = undefined;
  }

  private async rest(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const quiet = setTimeout(this.nudge, QUIET_MS);
    await new Promise<void>((resolve) => (this.wake = resolve));
    clearTimeout(quiet);
  }
}
