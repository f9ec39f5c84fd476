import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import type { HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore, Leaders, Reader } from '#engine/store';
import type { Term } from '#engine/store';
import { Tables } from './tables.js';

const BATCH_EVENTS = 5000;
/**
 * Under load a long pause gathers an execution's records into one batch, so that its row is written once. A reader that
 * waits cuts it short.
 */
const GATHER_MS = { quiet: 20, busy: 800, awaited: 100 };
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
    let isBusy = false;
    let gathering: { timer: NodeJS.Timeout; until: number } | undefined;
    const readIn = (ms: number): void => {
      const until = performance.now() + ms;
      if (gathering && gathering.until <= until) return;
      clearTimeout(gathering?.timer);
      const read = (): void => {
        gathering = undefined;
        reader.nudge();
      };
      gathering = { timer: setTimeout(read, ms).unref(), until };
    };
    const listening = [
      this.bus.onSignal('committed', () => {
        readIn(isBusy ? GATHER_MS.busy : GATHER_MS.quiet);
      }),
      this.bus.onSignal('projection-awaited', () => {
        readIn(isBusy ? GATHER_MS.awaited : 0);
      }),
    ];
    ready();

    try {
      for await (const events of reader.batches(term.signal)) {
        isBusy = events.length >= BUSY_BATCH;
        await tables.project(events, term);
        this.bus.signal('projected', (events.at(-1) as HooklineEvent).position);
      }
    } finally {
      for (const stop of listening) stop();
    }
  }
}
