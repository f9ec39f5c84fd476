import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '#bus';
import { DEFINITIONS_STREAM, HEARTBEAT_MS } from '#contracts';
import type { DefinitionFact, HooklineEvent } from '#contracts';
import { Definitions } from '#hooks';
import { Log, throttled } from '#service';
import { EventStore, Leaders, Reader, ScopedTokens } from '#store';
import type { Term } from '#store';
import { Settings } from '#workspace';
import { ApiAddress } from './api-address.js';
import { Dispatch } from './dispatch.js';
import { overview } from './explanations.js';
import { Families } from './families.js';
import { jobsStartedBy } from './jobs/load.js';
import { Meter } from './meter.js';
import { Offers } from './offers.js';
import { Turns } from './turns.js';

/** Runs the dispatcher's terms. Each rebuilds its state from the store, so a failure of any kind has one remedy. */
@Injectable()
export class DispatcherService implements OnApplicationBootstrap {
  private active?: { reader: Reader; turns: Turns };
  private readonly api: ApiAddress;

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly meter: Meter,
  ) {
    this.api = new ApiAddress(store.database);
  }

  onApplicationBootstrap(): void {
    // The backlog is on the heap, which V8 would let reach four times what is in use.
    setFlagsFromString('--heap-growing-percent=30');
    this.leaders.contend('dispatcher', (term, ready) => this.lead(term, ready));
    this.meter.watchQueues(async () => (await this.ask([], overview))?.queues ?? []);
  }

  deliver(event: HooklineEvent, previous: number): void {
    this.active?.reader.deliver(event, previous);
  }

  /** Answers once whatever `step` recorded is committed. `jobs` are loaded first, even if they have ended. */
  async ask<Answer>(jobs: string[], step: (dispatch: Dispatch) => Answer): Promise<Answer | undefined> {
    // A failure ends the term, which reports it. The caller sees silence, and asks again.
    return this.active?.turns.take(jobs, step).catch(() => undefined);
  }

  private async lead(term: Term, ready: () => void): Promise<void> {
    const { store, bus, settings, log, meter, api } = this;
    await api.refresh();
    const history = await store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
    const restoredThrough = Number((await store.database.setting('restored-through')) ?? 0);
    const offers = new Offers(bus, throttled(log));
    const dispatch = new Dispatch({
      definitions: Definitions.at(term.position, history),
      tokens: await ScopedTokens.load(store.database),
      leaseTicks: (settings.leaseSeconds * 1000) / HEARTBEAT_MS,
      api,
      restoredThrough,
      offers,
      log,
      meter,
      later: (step) => void turns.take([], step).catch(turns.fail),
    });
    const turns: Turns = new Turns(store, term, dispatch);
    const reader = new Reader(store, term.position, { published: true });
    const signal = AbortSignal.any([term.signal, turns.failed]);

    try {
      await turns.recover();
      const inherited = await store.openStreams(restoredThrough);
      await turns.take([], dispatch.interrupt.bind(dispatch, inherited));
      await offers.sweep();
      this.active = { reader, turns };
      ready();
      const loops = [this.follow(reader, turns, signal), this.keepTime(turns, offers, signal)];
      await Promise.allSettled(loops.map((loop) => loop.catch(turns.fail)));
      turns.failed.throwIfAborted();
    } finally {
      this.active = undefined;
      await turns.close();
      dispatch.debounces.close();
      offers.close();
    }
  }

  private async follow(reader: Reader, turns: Turns, signal: AbortSignal): Promise<void> {
    const families = new Families(this.store);
    for await (const events of reader.batches(signal)) {
      // On a first start, an event may come before the next tick has read the address.
      if (this.api.isGuess) await this.api.refresh();
      const kin = await families.of(events);
      await turns.take(jobsStartedBy(events), (dispatch) => {
        for (const event of events) dispatch.handle(event, kin(event));
      });
    }
  }

  private async keepTime(turns: Turns, offers: Offers, signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(HEARTBEAT_MS, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      await this.api.refresh();
      await turns.take([], (dispatch) => {
        dispatch.tick(this.bus.connected);
      });
      void offers.sweep();
    }
  }
}
