import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '#bus';
import { EventStore, Leaders, Reader } from '#store';
import type { Term } from '#store';

/** Saving less often costs only a few repeats after a crash, which JetStream drops by their ids. */
const CHECKPOINT_MS = 1000;

/** Puts committed events on the bus, in order. */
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

  private async relay({ name, epoch, position, signal }: Term, ready: () => void): Promise<void> {
    const reader = new Reader(this.store, position, { published: true });
    let [published, saved] = [position, position];
    const save = async (): Promise<void> => {
      if (saved === published) return;
      saved = published;
      // A relay that cannot save has lost its lease or its database, and its term is about to end.
      await this.store.appendAsLeader([], { name, epoch, checkpoint: saved }).catch(() => (saved = position));
    };
    const saving = setInterval(() => void save(), CHECKPOINT_MS);
    const stopListening = this.bus.onSignal('publishable', reader.nudge);
    ready();

    try {
      for await (const events of reader.batches(signal)) {
        await Promise.all(
          events.map((event, index) => this.bus.publish(event, events[index - 1]?.position ?? published)),
        );
        published = events.at(-1)?.position ?? published;
      }
    } finally {
      stopListening();
      clearInterval(saving);
      await save();
    }
  }
}
