import { Injectable } from '@nestjs/common';
import { FAILURES } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { VERSION } from '#workspace';
import type { Status } from '../api/views.js';
import { AgentCosts } from './agent-costs.js';
import { AttentionList } from './attention-list.js';
import { OpenWork } from './open-work.js';

const BAD_ENDINGS = [...FAILURES, 'skipped'];

@Injectable()
export class StatusReader {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly definitions: CurrentDefinitions,
    private readonly attention: AttentionList,
    private readonly openWork: OpenWork,
    private readonly costs: AgentCosts,
  ) {}

  async read(): Promise<Status> {
    const { items, health, work } = await this.attention.survey();
    const { hooks, isPaused, seen } = await this.definitions.read();
    const midnight = new Date(new Date().setHours(0, 0, 0, 0));
    const { cost, costIsPartial } = await this.costs.since(midnight);
    return {
      version: VERSION,
      store: this.store.database.isEmbedded ? 'embedded' : 'postgresql',
      bus: this.bus.kind,
      position: await this.store.head(),
      hooks: hooks.size,
      notInForce: seen?.differing ?? [],
      paused: isPaused,
      cost,
      costIsPartial,
      needsYou: items,
      tasks: await this.openWork.withTodo(work),
      queues: health.queues,
      workers: health.workers,
      listeners: health.listeners,
      unsuccessful: await this.badEndings(),
    };
  }

  /** A guard that refuses has done its job. */
  private async badEndings(): Promise<Status['unsuccessful']> {
    const { database } = this.store;
    const rows = await database.rows<{ status: string; count: number }>(
      `select status, count(*)::int from ${database.schema}.executions
       where status = any($1) and not (status = 'failed' and coalesce(awaited_by, '') ~ '^(task|chain|agent)/') group by status`,
      [BAD_ENDINGS],
    );
    return Object.fromEntries(
      BAD_ENDINGS.map((status) => [status, rows.find((row) => row.status === status)?.count ?? 0]),
    );
  }
}
