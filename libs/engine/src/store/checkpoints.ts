import type { EventStore } from './event-store.js';
import type { Term } from './leadership.js';

const SAVE_MS = 1000;

/** For work that is safe to repeat: the checkpoint is saved seldom, which costs a few repeats after a crash. */
export class LazyCheckpoint {
  position: number;
  private saved: number;
  private readonly saving = setInterval(() => void this.save(), SAVE_MS);

  constructor(
    private readonly store: EventStore,
    private readonly term: Term,
  ) {
    this.position = this.saved = term.position;
  }

  async close(): Promise<void> {
    clearInterval(this.saving);
    await this.save();
  }

  private async save(): Promise<void> {
    const { name, epoch, position: start } = this.term;
    if (this.saved === this.position) return;
    this.saved = this.position;
    // A leader that cannot save has lost its lease or its database, and its term is about to end.
    await this.store
      .appendAsLeader([], { name, epoch, checkpoint: this.saved })
      .catch(() => (this.saved = start));
  }
}
