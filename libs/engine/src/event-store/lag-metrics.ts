import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Metrics } from '#engine/service';
import { EventStore, Listeners } from '#engine/store';

const READERS = [
  ['projector', {}],
  ['relay', { published: true }],
  ['dispatcher', { published: true }],
] as const;

/** Each reader's lag comes from the store, so the metric is right even while that reader is down. */
@Injectable()
export class LagMetrics implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly metrics: Metrics,
  ) {}

  onApplicationBootstrap(): void {
    const { store, metrics } = this;
    const listeners = new Listeners(store);
    metrics.gauges('reader', { lag: 'Events that a service has yet to read.' }, () =>
      Promise.all(
        READERS.map(async ([name, filter]) => [
          name,
          { lag: await store.count({ ...filter, after: await store.checkpoint(name) }) },
        ]),
      ),
    );
    metrics.gauges(
      'listener',
      { lag: 'Events that a listener has yet to handle.', parked: 'Events that a listener has given up on.' },
      async () =>
        (await listeners.list()).map(({ name, lag, parkedCount }) => [name, { lag, parked: parkedCount }]),
    );
  }
}
