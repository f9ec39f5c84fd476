import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '#bus';
import { EventStore, LazyCheckpoint, Leaders, Reader } from '#store';
import type { Term } from '#store';

/** This pause leaves the cores to the dispatcher and the worker first, and under load makes the batches larger. */
const GATHER_MS = 8;

/** Puts committed events on JetStream for outside listeners, in order. What it repeats after a crash, JetStream drops by its id. */
@Injectable()
export class Relay implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('relay', (term, ready) => this.relay(term, ready));
  }

  private async relay(term: Term, ready: () => void): Promise<void> {
    const reader = new Reader(this.store, term.position, { published: true });
    const published = new LazyCheckpoint(this.store, term);
    const stopListening = this.bus.onSignal('committed', reader.deliver);
    ready();

    try {
      for await (const events of reader.batches(term.signal)) {
        await sleep(GATHER_MS);
        await Promise.all(
          events.map((event, index) => this.bus.publish(event, (events[index - 1] ?? published).position)),
        );
        published.position = (events.at(-1) ?? published).position;
      }
    } finally {
      stopListening();
      await published.close();
    }
  }
}
