import { addAbortListener, setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import { messageOf } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { Log, throttled, Wakeup } from '#engine/service';
import { EventStore, LazyCheckpoint, Leaders, Reader } from '#engine/store';
import type { Term } from '#engine/store';
import { isRefusal, REACTOR_OPTIONS } from './reactor.js';
import type { Reactor, ReactorOptions, ReactorTerm } from './reactor.js';

const RETRY_MS = 2000;
const RANKS = { first: 0, any: 1, last: 2 };

interface Running extends ReactorOptions {
  reactor: Reactor;
  wakeup: Wakeup;
  term: ReactorTerm;
}

/**
 * The process manager: runs every reactor of the service, in one process at a time. They share one lease, reader and
 * checkpoint, so an idle reactor costs the database nothing.
 */
@Injectable()
export class Reactors implements OnApplicationBootstrap {
  constructor(
    private readonly modules: ModulesContainer,
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('process-manager', (term, ready) => this.lead(term, ready));
  }

  private async lead(lease: Term, ready: () => void): Promise<void> {
    const ended = new AbortController();
    const signal = AbortSignal.any([lease.signal, ended.signal]);
    setMaxListeners(0, signal);
    const all = this.discover(lease.position, signal);
    const reader = new Reader(this.store, lease.position, { published: true });
    const checkpoint = new LazyCheckpoint(this.store, lease);
    let reached = lease.position;
    const moveCheckpoint = (): void => {
      const deferred = all.map(({ reactor }) => (reactor.oldestDeferred ?? Infinity) - 1);
      checkpoint.position = Math.min(reached, ...deferred);
    };
    const unsubscribe = this.bus.onSignal('committed', reader.deliver);
    const loops: Promise<void>[] = [];

    try {
      for (const { reactor, term } of all) await reactor.start?.(term);
      loops.push(...all.map((each) => this.runPasses(each, moveCheckpoint)));
      ready();
      for await (const events of reader.batches(signal)) {
        await this.deliver(events, all, signal);
        if (signal.aborted) return;
        reached = events.at(-1)?.position ?? reached;
        moveCheckpoint();
      }
    } finally {
      unsubscribe();
      ended.abort();
      await Promise.all(loops);
      await checkpoint.close();
    }
  }

  private discover(position: number, signal: AbortSignal): Running[] {
    const onSignal: ReactorTerm['onSignal'] = (name, handler) => {
      addAbortListener(signal, this.bus.onSignal(name, handler));
    };
    return [...this.modules.values()]
      .flatMap(({ providers }) => [...providers.values()])
      .flatMap(({ metatype, instance }): Running[] => {
        const options =
          metatype && (Reflect.getMetadata(REACTOR_OPTIONS, metatype) as ReactorOptions | undefined);
        if (!options) return [];
        const wakeup = new Wakeup(signal);
        const term = { position, signal, wake: wakeup.wake, onSignal };
        return [{ ...options, reactor: instance as Reactor, wakeup, term }];
      })
      .sort((a, b) => RANKS[a.order ?? 'any'] - RANKS[b.order ?? 'any']);
  }

  private async deliver(events: HooklineEvent[], all: Running[], signal: AbortSignal): Promise<void> {
    const ordered: HooklineEvent[] = [];
    const sequences = [ordered];
    for (const event of events) {
      for (const { reactor, wakeup } of all) if (reactor.notice?.(event)) wakeup.wake();
      if (event.stream === undefined) continue;
      if (all.some(({ reactor }) => reactor.needsNoOrder?.(event))) sequences.push([event]);
      else ordered.push(event);
    }
    const results = await Promise.allSettled(sequences.map((each) => this.react(each, all, signal)));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  /** A refused reaction would be refused again, so it is skipped. Any other error ends the term. */
  private async react(events: HooklineEvent[], all: Running[], signal: AbortSignal): Promise<void> {
    for (const event of events) {
      for (const { name, reactor } of all) {
        if (signal.aborted) return;
        try {
          await reactor.react?.(event);
        } catch (error) {
          if (!isRefusal(error)) throw error;
          this.log.warn({}, `${name} was refused: ${error.message}`);
        }
      }
    }
  }

  private async runPasses({ name, reactor, wakeup, term }: Running, afterPass: () => void): Promise<void> {
    const warn = throttled(this.log);
    const retry = (error: unknown): number => {
      if (!term.signal.aborted) warn(`${name} failed, and will try again: ${messageOf(error)}`);
      reactor.forget?.();
      return RETRY_MS;
    };
    while (reactor.pass && !term.signal.aborted) {
      const dueInMs = await reactor.pass(term).catch(retry);
      afterPass();
      await wakeup.wait(dueInMs);
    }
  }
}
