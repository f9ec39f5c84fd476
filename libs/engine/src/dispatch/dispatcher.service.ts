import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { DEFAULT_PORT, DEFINITIONS_STREAM, HEARTBEAT_MS } from '#contracts';
import type { Commit, DefinitionFact } from '#contracts';
import { Bus, workSignal } from '#engine/bus';
import { Log, Startup } from '#engine/service';
import { EventStore, Leaders, Reader, ScopedTokens } from '#engine/store';
import type { Term } from '#engine/store';
import { Definitions } from '#hooks';
import { Settings } from '#workspace';
import { CausedExecutionsCache } from '../../../hooks/src/dispatcher/caused-executions.js';
import { Schedules } from '../../../hooks/src/dispatcher/schedules.js';
import { SessionJob } from '../../../sessions/src/dispatcher/session-job.js';
import { CommitBatcher } from './commit-batcher.js';
import type { DispatcherState } from './commit-batcher.js';
import { Dispatch } from './dispatch.js';
import { DispatcherMetrics } from './dispatcher-metrics.js';
import { overview } from './explanations.js';
import { jobsStartedBy, loadUnfinishedJobs } from './load.js';
import { Workers } from './workers.js';

/** How long a new leader leaves schedules alone, so that a watcher that starts with it can first record any edits. */
const SCHEDULE_DELAY_MS = 2000;

/**
 * Runs the dispatcher while this process is the leader. Each term rebuilds its state from the store, which recovers
 * from any failure.
 */
@Injectable()
export class DispatcherService implements OnApplicationBootstrap {
  /** Where workers are told to find the API: the address that an orchestrator last announced. */
  apiUrl?: string;
  /** When this process became ready, in epoch milliseconds. */
  private upSince?: number;
  private active?: { reader: Reader; batcher: CommitBatcher };

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly leaders: Leaders,
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly jobMetrics: DispatcherMetrics,
    private readonly startup: Startup,
  ) {}

  onApplicationBootstrap(): void {
    // The backlog is kept on the heap. Without this flag V8 lets the heap grow to four times what is in use.
    setFlagsFromString('--heap-growing-percent=30');
    this.leaders.contend('dispatcher', (term, ready) => this.lead(term, ready));
    this.startup.at('ready', () => {
      this.upSince = Date.now();
    });
    this.jobMetrics.watchQueues(async () => (await this.ask([], overview))?.queues ?? []);
  }

  deliver(commit: Commit): void {
    this.active?.reader.deliver(commit);
  }

  /** As `CommitBatcher.run`, but a standby has no answer. */
  async ask<Answer>(jobs: string[], step: (state: DispatcherState) => Answer): Promise<Answer | undefined> {
    // A failure ends the term, which reports it. The caller sees silence, and asks again.
    return this.active?.batcher.run(jobs, step).catch(() => undefined);
  }

  private async lead(term: Term, ready: () => void): Promise<void> {
    const { store, bus, settings, log, jobMetrics } = this;
    const storedUrl = await store.database.setting('api-url');
    const history = await store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
    const restoredThrough = Number((await store.database.setting('restored-through')) ?? 0);
    const dispatch = new Dispatch({
      definitions: Definitions.at(term.position, history),
      leaseTicks: (settings.leaseSeconds * 1000) / HEARTBEAT_MS,
      restoredThrough,
      log,
      jobMetrics,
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
      await dispatch.sessions.load(store);
      await dispatch.rateLimits.load(store, history);
      const unfinished = await loadUnfinishedJobs(store, dispatch.sessions);
      if ((await store.database.setting('stopped-epoch')) === String(term.epoch - 1))
        for (const job of unfinished)
          if (job instanceof SessionJob && job.lease) workers.runningAtStop.add(job);
      await batcher.run([], () => {
        dispatch.recover(unfinished);
        dispatch.interrupt(inherited);
      });
      this.active = { reader, batcher };
      ready();
      const isRestored = restoredThrough > 0 && term.epoch === 1;
      const loops = [
        this.follow(reader, batcher, signal),
        this.keepTime(batcher, signal),
        this.keepSchedules(new Schedules(store, term, dispatch.definitions, isRestored), signal),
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

  private async follow(reader: Reader, batcher: CommitBatcher, signal: AbortSignal): Promise<void> {
    const causedExecutions = new CausedExecutionsCache(this.store);
    for await (const events of reader.batches(signal)) {
      const causedBy = await causedExecutions.of(events);
      await batcher.run(jobsStartedBy(events), ({ dispatch }) => {
        for (const event of events) dispatch.handle(event, causedBy(event));
      });
    }
  }

  /** Looks at the start of each second, which is when a schedule can be due. */
  private async keepSchedules(schedules: Schedules, signal: AbortSignal): Promise<void> {
    let delay = SCHEDULE_DELAY_MS;
    while (await sleep(delay, true, { signal }).catch(() => false)) {
      if (this.upSince !== undefined) await schedules.recordDue(Date.now(), this.upSince);
      delay = 1000 - (Date.now() % 1000);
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
