import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import type { HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore, Leaders, Reader } from '#engine/store';
import type { Term } from '#engine/store';
import { Tables } from './tables.js';

const BATCH_EVENTS = 2000;
/** Under load a longer pause gathers an execution's records into one batch, so that its row is written once. */
const GATHER_MS = { quiet: 20, busy: 100 };
const BUSY_BATCH = 50;

@Injectable()
export class Projector implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('projector', (term, ready) => this.project(term, ready));
  }

  private async project(term: Term, ready: () => void): Promise<void> {
    const reader = new Reader(this.store, term.position, { limit: BATCH_EVENTS });
    const tables = new Tables(this.store.database);
    let pace: keyof typeof GATHER_MS = 'quiet';
    let gathering: NodeJS.Timeout | undefined;
    const stopListening = this.bus.onSignal('committed', () => {
      gathering ??= setTimeout(() => {
        gathering = undefined;
        reader.nudge();
      }, GATHER_MS[pace]);
    });
    ready();

    try {
      for await (const events of reader.batches(term.signal)) {
        pace = events.length < BUSY_BATCH ? 'quiet' : 'busy';
        await tables.project(events, term);
        this.bus.signal('projected', (events.at(-1) as HooklineEvent).position);
      }
    } finally {
      stopListening();
    }
  }
}
