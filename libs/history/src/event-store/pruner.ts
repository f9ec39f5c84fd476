import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { LRUCache } from 'lru-cache';
import { messageOf, PRUNE_PATTERN } from '#contracts';
import type { Prune, PruneRequest, Retention } from '#contracts';
import { Maintenance } from '#engine/event-store';
import { Log, throttled } from '#engine/service';
import { EventStore, newId } from '#engine/store';
import type { Term } from '#engine/store';
import { Definitions, longestRateWindow } from '#hooks';
import { Needs } from './needs.js';
import { PruneRun, waitForReaders } from './prune-run.js';

const HOUR_MS = 3_600_000;
const DEFAULT_AGE_MS = 90 * 24 * HOUR_MS;
const POLL_MS = 5000;

@Controller()
export class Pruner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly asked = new LRUCache<string, Prune>({ max: 100 });
  private readonly definitions = new Definitions();
  private readonly stopping = new AbortController();
  private rateWindowMs = 0;

  constructor(
    private readonly store: EventStore,
    private readonly maintenance: Maintenance,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    void this.keepRetention();
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  /** A standby gives no answer, which leaves the request to the leader. */
  @MessagePattern(PRUNE_PATTERN)
  async ask(request: PruneRequest): Promise<{ prune?: Prune } | undefined> {
    const { term } = this.maintenance;
    if (!term) return undefined;
    if ('id' in request) return { prune: this.asked.get(request.id) };

    const { olderThan, dryRun, user } = request;
    const configured = olderThan === undefined ? await this.retention() : undefined;
    const age = olderThan ?? DEFAULT_AGE_MS;
    const prune = newPrune(configured ?? { executions: age, transcripts: age }, dryRun);
    this.asked.set(prune.id, prune);
    void this.run(term, prune, user);
    return { prune };
  }

  private async keepRetention(): Promise<void> {
    const warn = throttled(this.log);
    const { signal } = this.stopping;
    let lastRun = 0;
    while (await sleep(POLL_MS, true, { signal }).catch(() => false)) {
      const { term } = this.maintenance;
      if (!term) continue;
      const retention = await this.retention().catch((error: unknown) => {
        warn(`cannot read the retention setting: ${messageOf(error)}`);
      });
      if (!retention) continue;
      const { executions = HOUR_MS, transcripts = HOUR_MS } = retention;
      if (Date.now() < lastRun + Math.min(executions, transcripts, HOUR_MS)) continue;
      lastRun = Date.now();
      await this.run(term, newPrune(retention, false));
    }
  }

  private async run(term: Term, prune: Prune, user?: string): Promise<void> {
    const { store, log } = this;
    await this.maintenance.run(prune, async () => {
      await waitForReaders(store);
      await this.readDefinitions();
      await new PruneRun(store, term, await Needs.load(store, this.rateWindowMs), prune, user).run();
    });
    const { error, dryRun, executions, transcripts, events } = prune;
    if (error !== undefined) log.warn({}, `pruning stopped: ${error}`);
    if (events > 0 && !dryRun) log.info({}, `pruned executions: ${executions}, transcripts: ${transcripts}`);
  }

  private async retention(): Promise<Retention | undefined> {
    await this.readDefinitions();
    const { retention } = this.definitions.config;
    return (retention?.executions ?? retention?.transcripts) === undefined ? undefined : retention;
  }

  private async readDefinitions(): Promise<void> {
    const facts = await this.definitions.catchUp(this.store);
    this.rateWindowMs = Math.max(this.rateWindowMs, longestRateWindow(facts));
  }
}

function newPrune({ executions, transcripts }: Retention, dryRun: boolean): Prune {
  const ago = (age?: number): string | undefined =>
    age === undefined ? undefined : new Date(Math.max(Date.now() - age, 0)).toISOString();
  return {
    id: newId(),
    status: 'running',
    dryRun,
    executionsBefore: ago(executions),
    transcriptsBefore: ago(transcripts),
    executions: 0,
    transcripts: 0,
    events: 0,
    kept: {},
  };
}
