import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { messageOf } from '#contracts';
import { Bus, RELAY_HEALTH } from '#engine/bus';
import type { Publication, RelayHealth } from '#engine/bus';
import { Log, throttled } from '#engine/service';
import { EventStore, LazyCheckpoint, Leaders, Reader } from '#engine/store';
import type { Term } from '#engine/store';

/** This pause leaves the cores to the dispatcher and the worker first, and under load makes the batches larger. */
const GATHER_MS = 12;
const RETRY_MS = 1000;

/** Events go out in order. JetStream drops, by its id, an event that is repeated after a crash. */
@Injectable()
export class Relay implements OnApplicationBootstrap {
  private readonly warn: (message: string) => void;

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
    log: Log,
  ) {
    this.warn = throttled(log);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.bus.keepStream();
    this.leaders.contend('relay', (term, ready) => this.relay(term, ready));
  }

  private async relay(term: Term, ready: () => void): Promise<void> {
    const reader = new Reader(this.store, term.position, { published: true });
    const published = new LazyCheckpoint(this.store, term);
    const stopListening = this.bus.onSignal('committed', reader.deliver);
    const stopAnswering = this.bus.respond(RELAY_HEALTH, async (): Promise<RelayHealth> => ({
      problem: await this.bus.streamProblem(),
    }));
    ready();

    try {
      for await (const events of reader.batches(term.signal)) {
        await sleep(GATHER_MS);
        await this.publish(
          events.map((event, index) => [event, (events[index - 1] ?? published).position]),
          term.signal,
        );
        published.position = (events.at(-1) ?? published).position;
      }
    } finally {
      stopListening();
      stopAnswering();
      await published.close();
    }
  }

  /** Sends each event until it is stored. The term goes on meanwhile, so that `status` can ask what is wrong. */
  private async publish(batch: Publication[], signal: AbortSignal): Promise<void> {
    if (await this.bus.publishAtOnce(batch)) return;
    for (let left = batch; ;) {
      const results = await Promise.allSettled(left.map((each) => this.bus.publish(...each)));
      const failure = results.find((result) => result.status === 'rejected');
      if (!failure) return;
      this.warn(`events wait to go on the NATS stream: ${messageOf(failure.reason)}`);
      left = left.filter((_, index) => results[index]?.status === 'rejected');
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
