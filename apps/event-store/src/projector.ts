import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '#bus';
import { EventStore, Leaders, Reader } from '#store';
import type { Term } from '#store';
import { Tables } from './tables.js';

const BATCH_EVENTS = 2000;
/** Under load this gathers an execution's records into one batch, so that its row is written once. */
const GATHER_MS = 20;

/** Keeps the read models up with the history. */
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
    let gathering: NodeJS.Timeout | undefined;
    const stopListening = this.bus.onSignal('committed', () => {
      gathering ??= setTimeout(() => {
        gathering = undefined;
        reader.nudge();
      }, GATHER_MS);
    });
    ready();

    try {
      for await (const events of reader.batches(term.signal)) {
        await tables.project(events, term);
      }
    } finally {
      stopListening();
    }
  }
}
