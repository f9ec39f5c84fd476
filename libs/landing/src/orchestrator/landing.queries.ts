import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { DIFF_PATTERN, HooklineError, targetOf } from '#contracts';
import type { DiffAnswer, DiffRequest } from '#contracts';
import { Bus } from '#engine/bus';
import { Metrics } from '#engine/service';
import { READ_MODELS } from '#engine/store';
import { TaskWaits } from '../../../attention/src/orchestrator/task-waits.js';
import { askService } from '../../../engine/src/http/ask-service.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { ReadModels } from '../../../engine/src/http/read-models.js';
import { CurrentDefinitions } from '../../../hooks/src/orchestrator/current-definitions.js';
import type { LandingTask, TaskDiff } from '../../../tasks/src/api/views.js';
import { findTask, subjectOf } from '../../../tasks/src/board.js';
import { Boards } from '../../../tasks/src/orchestrator/boards.js';
import { TaskLocator } from '../../../tasks/src/orchestrator/task-locator.js';

const DIFF_PATIENCE_MS = 30_000;

export class ListLanding extends Query<{ items: LandingTask[] }> {}

@QueryHandler(ListLanding)
class ListLandingHandler implements IQueryHandler<ListLanding> {
  constructor(
    private readonly models: ReadModels,
    private readonly boards: Boards,
    private readonly definitions: CurrentDefinitions,
    private readonly waits: TaskWaits,
    metrics: Metrics,
  ) {
    const helps = { tasks: 'Tasks in the merge queue.', tasks_held_up: 'Those of them that need a person.' };
    metrics.gauges('landing', helps, async () => {
      const { items } = await this.execute();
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

  async execute(): Promise<{ items: LandingTask[] }> {
    await this.models.catchUp();
    const { landing } = (await this.definitions.read()).config;
    const rows = await this.models.of(READ_MODELS.tasks).findBy({ status: 'landing' });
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

export class GetDiff extends Query<TaskDiff> {
  constructor(
    readonly caller: Caller,
    readonly name: string,
    readonly stat?: boolean,
  ) {
    super();
  }
}

@QueryHandler(GetDiff)
class GetDiffHandler implements IQueryHandler<GetDiff> {
  constructor(
    private readonly bus: Bus,
    private readonly boards: Boards,
    private readonly locator: TaskLocator,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async execute({ caller, name, stat }: GetDiff): Promise<TaskDiff> {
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
  }
}

export const PLAN_QUERIES = [ListLandingHandler, GetDiffHandler];
