import { Injectable } from '@nestjs/common';
import { HooklineError, targetOf } from '#contracts';
import { Bus } from '#engine/bus';
import { askService, ReadModels } from '#engine/http';
import type { Handlers } from '#engine/http';
import { Metrics } from '#engine/service';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { findTask, subjectOf } from '#tasks';
import { TASKS } from '#tasks/event-store';
import { Boards, TaskLocator, WaitingTasks } from '#tasks/orchestrator';
import type { LANDING_ROUTES } from '../api/routes.js';
import type { LandingTask } from '../api/views.js';
import { DIFF_PATTERN } from '../questions.js';
import type { DiffAnswer, DiffRequest } from '../questions.js';

const DIFF_PATIENCE_MS = 30_000;

@Injectable()
export class LandingHandlers {
  constructor(
    private readonly bus: Bus,
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly locator: TaskLocator,
    private readonly definitions: CurrentDefinitions,
    private readonly waits: WaitingTasks,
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

    'GET /v1/diffs/:id': async ({ caller, id: name, query: { stat } }) => {
      const { board } = await this.boards.read(await this.locator.streamOf(name, caller));
      const { task } = findTask(board, name);
      const { commitHash, approvedCommit } = task;
      const { landing } = (await this.definitions.read()).config;
      const subject = subjectOf(task);
      const request: DiffRequest = {
        ...{ subject, stat, target: landing && targetOf(board.chain, landing) },
        ...(approvedCommit === undefined
          ? { submitted: commitHash }
          : { submitted: approvedCommit, landed: commitHash }),
      };
      const answer = await askService<DiffAnswer>(this.bus, DIFF_PATTERN, request, DIFF_PATIENCE_MS);
      if ('refusal' in answer) throw new HooklineError('not-found', answer.refusal);
      return { subject, commitHash, ...answer };
    },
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
