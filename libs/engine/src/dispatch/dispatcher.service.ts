import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { DEFAULT_PORT, HEARTBEAT_MS } from '#contracts';
import type { Commit, DispatcherAnswer, DispatcherRequests } from '#contracts';
import { Bus, workSignal } from '#engine/bus';
import { Log, Metrics } from '#engine/service';
import { EventStore, Leaders, Reader, ScopedTokens } from '#engine/store';
import type { Term } from '#engine/store';
import { Settings } from '#workspace';
import { CommitBatcher } from './commit-batcher.js';
import type { DispatcherState } from './commit-batcher.js';
import { Dispatch } from './dispatch.js';
import { overview } from './explanations.js';
import { loadJobs } from './load.js';
import type { DispatchPlugin } from './job.js';
import { Workers } from './workers.js';

/** A standby dispatcher answers `undefined`, which leaves the request to the active one. */
export type Answer<Name extends keyof DispatcherRequests> = Promise<DispatcherAnswer<Name> | undefined>;

/** The plugins handle each event in the order returned. */
export abstract class DispatchPlugins {
  abstract open(dispatch: Dispatch, term: Term): Promise<DispatchPlugin[]>;
}

const QUEUE_GAUGES = {
  waiting: 'Actions and sessions that have yet to start.',
  running: 'Actions and sessions that a worker holds.',
  workers: 'Workers that serve the queue.',
} as const;

/** Each term as leader rebuilds the dispatcher's state from the store, which recovers from any failure. */
@Injectable()
export class DispatcherService implements OnApplicationBootstrap {
  /** Where workers are told to find the API: the address that an orchestrator last announced. */
  apiUrl?: string;
  private active?: { reader: Reader; batcher: CommitBatcher; dispatch: Dispatch };

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly metrics: Metrics,
    private readonly plugins: DispatchPlugins,
  ) {}

  onApplicationBootstrap(): void {
    // The backlog is kept on the heap. Without this flag V8 lets the heap grow to four times what is in use.
    setFlagsFromString('--heap-growing-percent=30');
    this.leaders.contend('dispatcher', (term, ready) => this.lead(term, ready));
    this.metrics.gauges('queue', QUEUE_GAUGES, async () =>
      ((await this.ask([], overview))?.queues ?? []).map((status) => [status.queue, status]),
    );
  }

  deliver(commit: Commit): void {
    this.active?.reader.deliver(commit);
  }

  expect(type: string): void {
    const queue = this.active?.dispatch.lastQueues.get(type);
    if (queue !== undefined) this.active?.batcher.expect(queue);
  }

  async ask<Result>(jobs: string[], step: (state: DispatcherState) => Result): Promise<Result | undefined> {
    // A failure ends the term, which reports it. The caller sees silence, and asks again.
    return this.active?.batcher.run(jobs, step).catch(() => undefined);
  }

  private async lead(term: Term, ready: () => void): Promise<void> {
    const { store, bus, settings, log } = this;
    const storedUrl = await store.database.setting('api-url');
    const restoredThrough = Number((await store.database.setting('restored-through')) ?? 0);
    const dispatch = new Dispatch({
      leaseTicks: (settings.leaseSeconds * 1000) / HEARTBEAT_MS,
      restoredThrough,
      log,
      later: (step) => void batcher.run([], step).catch(batcher.fail),
    });
    const apiUrl = (): string => this.apiUrl ?? storedUrl ?? `http://127.0.0.1:${DEFAULT_PORT}`;
    const workers = new Workers(dispatch, await ScopedTokens.load(store.database), apiUrl);
    const batcher: CommitBatcher = new CommitBatcher(store, term, { dispatch, workers }, (queue) => {
      bus.signal(workSignal(queue), queue);
    });
    const reader = new Reader(store, term.position, { published: true });
    const signal = AbortSignal.any([term.signal, batcher.failed]);

    try {
      const inherited = await store.openStreams(restoredThrough);
      dispatch.plugins = await this.plugins.open(dispatch, term);
      const unfinished = await loadJobs(store, await store.openStreams(), dispatch.kinds);
      if ((await store.database.setting('stopped-epoch')) === String(term.epoch - 1))
        for (const job of unfinished)
          if (job.kind.stopsWithDispatcher && job.lease) workers.runningAtStop.add(job);
      await batcher.run([], () => {
        dispatch.recover(unfinished);
        dispatch.interrupt(inherited);
      });
      this.active = { reader, batcher, dispatch };
      ready();
      const loops = [
        this.follow(reader, dispatch, batcher, signal),
        this.keepTime(batcher, signal),
        ...dispatch.plugins.flatMap((plugin) => plugin.run?.(signal) ?? []),
      ];
      await Promise.allSettled(loops.map((loop) => loop.catch(batcher.fail)));
      batcher.failed.throwIfAborted();
      await store.database.setSetting('stopped-epoch', String(term.epoch));
    } finally {
      this.active = undefined;
      await batcher.close();
      dispatch.close();
    }
  }

  private async follow(
    reader: Reader,
    dispatch: Dispatch,
    batcher: CommitBatcher,
    signal: AbortSignal,
  ): Promise<void> {
    for await (const events of reader.batches(signal)) {
      const jobs = await dispatch.prepare(events);
      batcher.eventsArrived();
      await batcher.run(jobs, () => {
        for (const event of events) dispatch.handle(event);
      });
      this.bus.signal('dispatched', events.at(-1)?.position ?? 0);
    }
  }

  private async keepTime(batcher: CommitBatcher, signal: AbortSignal): Promise<void> {
    while (await sleep(HEARTBEAT_MS, true, { signal }).catch(() => false)) {
      await batcher.run([], ({ workers }) => {
        workers.tick(this.bus.connected);
      });
    }
  }
}
