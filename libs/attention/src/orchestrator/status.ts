import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { FAILURES, taskNamedIn } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore, READ_MODELS } from '#engine/store';
import { VERSION } from '#workspace';
import { Streams } from '../../../engine/src/commands/streams.js';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import type { WaitingTask } from '../../../tasks/src/api/views.js';
import type { Status } from '../api/views.js';
import { AgentCosts } from './agent-costs.js';
import { AttentionList } from './attention-list.js';
import { needsIn, sentenceOf } from './needs.js';
import { OpenWork } from './open-work.js';

const BAD_ENDINGS = [...FAILURES, 'skipped'];

@Injectable()
export class StatusReader {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly bus: Bus,
    private readonly definitions: CurrentDefinitions,
    private readonly attention: AttentionList,
    private readonly openWork: OpenWork,
    private readonly streams: Streams,
    private readonly costs: AgentCosts,
  ) {}

  async read(): Promise<Status> {
    const { items, health, work } = await this.attention.survey();
    const { hooks, isPaused, seen } = await this.definitions.read();
    const needs = needsIn(work, items);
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
      tasks: await this.openWork.withTodo(work.tasks),
      queues: health.queues,
      listeners: health.listeners,
      unsuccessful: await this.badEndings(),
      attention: health.findings.flatMap(({ kind, text }) => (kind === 'listener' ? [] : text)),
      needs,
      waitingForPerson: needs.map(sentenceOf),
      unattended: await this.unattended(work.tasks),
    };
  }

  /** A guard that refuses has done its job. A row's state, which is JSON text, names the stream that awaited it. */
  private async badEndings(): Promise<Status['unsuccessful']> {
    const { database } = this.store;
    const rows = await database.rows<{ status: string; count: number }>(
      `select status, count(*)::int from ${database.schema}.executions
       where status = any($1) and not (status = 'failed' and state ~ '"awaitedBy":"(task|chain|agent)/') group by status`,
      [BAD_ENDINGS],
    );
    return Object.fromEntries(
      BAD_ENDINGS.map((status) => [status, rows.find((row) => row.status === status)?.count ?? 0]),
    );
  }

  private async unattended(tasks: WaitingTask[]): Promise<Status['unattended']> {
    const idle = tasks.flatMap(({ subject, waitingFor }) =>
      waitingFor.kind === 'unattended' ? subject : [],
    );
    if (idle.length === 0) return [];
    const [rows, sessions] = await Promise.all([
      this.models.of(READ_MODELS.tasks).find({ where: { key: In(idle) }, order: { position: 'ASC' } }),
      this.streams.sessionsOf(...idle),
    ]);
    return rows.map(({ key, state }) => ({
      ...state,
      sessionError: sessions.findLast((session) => taskNamedIn(session) === key)?.error,
    }));
  }
}
