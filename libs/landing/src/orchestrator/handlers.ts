import { Injectable } from '@nestjs/common';
import { targetOf, taskSubject } from '#contracts';
import { ReadModels } from '#engine/http';
import type { Handlers } from '#engine/http';
import { Metrics } from '#engine/service';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { ChangedFile } from '#review/api';
import { findTask } from '#tasks';
import { TASKS } from '#tasks/event-store';
import { Boards, WaitingTasks } from '#tasks/orchestrator';
import type { LANDING_ROUTES } from '../api/routes.js';
import type { LandingTask } from '../api/views.js';
import { TaskDiffs } from './task-diffs.js';
import { TaskReverts } from './task-reverts.js';

@Injectable()
export class LandingHandlers {
  constructor(
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly diffs: TaskDiffs,
    private readonly definitions: CurrentDefinitions,
    private readonly waits: WaitingTasks,
    private readonly reverts: TaskReverts,
    metrics: Metrics,
  ) {
    const helps = { tasks: 'Tasks in the merge queue.', tasks_held_up: 'Those of them that need a person.' };
    metrics.gauges('landing', helps, async () => {
      const { items } = await this.list();
      const { landing } = (await definitions.read()).config;
      const targets = new Set(
        [landing?.into, ...items.map(({ target }) => target)].flatMap((target) => target ?? []),
      );
      return [...targets].map((target) => {
        const own = items.filter((item) => item.target === target);
        const heldUp = own.filter(({ waitingFor }) => waitingFor.needsPerson);
        return [target, { tasks: own.length, tasks_held_up: heldUp.length }];
      });
    });
  }

  readonly routes: Handlers<typeof LANDING_ROUTES> = {
    'GET /v1/landing': () => this.list(),

    'POST /v1/tasks/:id/revert': ({ caller, id, body }) => this.reverts.request(caller, id, body),
    'POST /v1/tasks/:chain/:id/revert': ({ caller, chain, id, body }) =>
      this.reverts.request(caller, taskSubject(id, chain), body),

    'GET /v1/diffs/:id': async ({ caller, id, query }) => {
      const page = await this.diffs.read<{ diff: string }>(caller, id, query);
      return { ...page, truncated: page.next !== null };
    },

    'GET /v1/diffs/:id/files': ({ caller, id, query }) =>
      this.diffs.read<{ items: ChangedFile[] }>(caller, id, query, true),
  };

  private async list(): Promise<{ items: LandingTask[] }> {
    await this.models.catchUp();
    const { landing } = (await this.definitions.read()).config;
    const rows = await this.models.of(TASKS).findBy({ status: 'landing' });
    const tasks = (await this.waits.of(rows.map(({ key }) => key))).filter(
      ({ status }) => status === 'landing',
    );
    const placed = await Promise.all(
      tasks.map(async (task) => {
        const { board } = await this.boards.ofTask(task.subject);
        const item = { ...task, target: landing && targetOf(board.chain, landing) };
        return { item, queuedAt: findTask(board, task.subject).movedAt };
      }),
    );
    return { items: placed.sort((a, b) => a.queuedAt.localeCompare(b.queuedAt)).map(({ item }) => item) };
  }
}
