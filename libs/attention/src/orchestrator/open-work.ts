import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { UNDER_WAY } from '#contracts';
import type { TaskStatus } from '#contracts';
import { ReadModels } from '#engine/http';
import { EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { EMPTY_QUEUE } from '#landing';
import type { QueueView } from '#landing';
import { QueueRuns, verifySettings } from '#landing/orchestrator';
import type { SessionState } from '#sessions';
import type { Session } from '#sessions/api';
import { SESSIONS } from '#sessions/event-store';
import { isChainComplete } from '#tasks';
import type { WaitingTask } from '#tasks/api';
import { CHAINS, TASKS } from '#tasks/event-store';
import { CurrentPlan } from '#tasks/orchestrator';
import type { WorkflowDetail } from '#workflows/api';
import { WORKFLOWS } from '#workflows/event-store';
import { WorkflowViews } from '#workflows/orchestrator';
import type { TaskWithWait } from '../stalled-work.js';
import { TaskWaits } from './task-waits.js';

const MOST = { take: 100, order: { position: 'ASC' } } as const;

export interface MaybeStalled {
  tasks: TaskWithWait[];
  sessions: Session[];
  withoutCheckout: SessionState[];
  /** The queue of `landing.into`. Its state is empty unless tasks are being worked on. */
  queue?: QueueView;
  workflows: WorkflowDetail[];
  chains: string[];
}

@Injectable()
export class OpenWork {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly waits: TaskWaits,
    private readonly views: WorkflowViews,
    private readonly definitions: CurrentDefinitions,
    private readonly plan: CurrentPlan,
    private readonly queues: QueueRuns,
  ) {}

  async maybeStalled(): Promise<MaybeStalled> {
    const [started, approved, todo, sessions, workflows, chains] = await Promise.all([
      this.oldest('blocked', 'in-progress', 'in-review'),
      this.approved(),
      this.todoThatMayNeedPerson(),
      this.models.of(SESSIONS).find({ where: [{ is_asking: true }, { status: 'held' }], ...MOST }),
      this.models
        .of(WORKFLOWS)
        .find({ select: { key: true }, where: { status: In(['active', 'paused']) }, ...MOST }),
      this.releasedChains(),
    ]);
    const tasks = await this.waits.withWaits([...new Set([...started, ...approved, ...todo])]);
    const isWorkAhead = tasks.some(
      ({ task }) => task.status === 'in-progress' || task.status === 'in-review',
    );
    return {
      tasks,
      withoutCheckout: (
        await this.models.of(SESSIONS).find({ where: { status: 'parked' }, ...MOST })
      ).flatMap(({ state }) => (state.session.cause === 'checkout' ? state : [])),
      queue: await this.queueOfTarget(isWorkAhead),
      sessions: sessions.map(({ state }) => state.session),
      workflows: await Promise.all(workflows.map(({ key }) => this.views.of(key))),
      chains,
    };
  }

  async withTodo({ tasks }: MaybeStalled): Promise<WaitingTask[]> {
    const known = tasks.map(({ task }) => task);
    const subjects = new Set(known.map(({ subject }) => subject));
    const todo = (await this.oldest('todo')).filter((subject) => !subjects.has(subject));
    return [...known, ...(await this.waits.of(todo))];
  }

  /** Adds the tasks that `known` missed because they changed status while it was read. */
  async withMoved(
    known: WaitingTask[],
    tasks: { subject: string; status: TaskStatus }[],
  ): Promise<WaitingTask[]> {
    const subjects = new Set(known.map(({ subject }) => subject));
    const moved = ['todo', ...UNDER_WAY].flatMap((status) => {
      const all = tasks.filter((task) => task.status === status);
      return all.length > MOST.take
        ? []
        : all.flatMap(({ subject }) => (subjects.has(subject) ? [] : subject));
    });
    return moved.length === 0 ? known : [...known, ...(await this.waits.of(moved))];
  }

  /** A chain's branch may hold any number of tasks, of which only the last to join can be held up. */
  private async approved(): Promise<string[]> {
    const tasks = [...(await this.plan.read()).tasks.values()].filter(({ status }) => status === 'landing');
    const joined = tasks
      .filter(({ isJoined }) => isJoined)
      .sort((a, b) => a.updatedAt.localeCompare(b.updatedAt));
    const queued = tasks.filter(({ isJoined }) => !isJoined);
    return [...queued.slice(0, MOST.take), ...joined.slice(-MOST.take)].map(({ subject }) => subject);
  }

  private async queueOfTarget(isWorkAhead: boolean): Promise<QueueView | undefined> {
    const { config } = await this.definitions.read();
    if (!config.landing) return undefined;
    const target = config.landing.into;
    const view = isWorkAhead ? (await this.queues.latest(target)).view : undefined;
    return view?.state.settings === verifySettings(config) ? view : { target, state: EMPTY_QUEUE };
  }

  private async oldest(...statuses: TaskStatus[]): Promise<string[]> {
    const pages = statuses.map((status) =>
      this.models.of(TASKS).find({ select: { key: true }, where: { status }, ...MOST }),
    );
    return (await Promise.all(pages)).flat().map(({ key }) => key);
  }

  /**
   * A plan may have thousands of `todo` tasks. Only one that a guard has refused, or whose turn may never come, can
   * need a person.
   */
  private async todoThatMayNeedPerson(): Promise<string[]> {
    const { schema } = this.store.database;
    const rows = await this.store.database.rows<{ key: string }>(
      `select key from ${schema}.tasks where status = 'todo' and (
         key in (
           select subject from ${schema}.events where type = 'hook:refused' and stream is not null
             and position > (select min(position) from ${schema}.tasks where status = 'todo'))
         or chain_id in (
           select key from ${schema}.chains where status not in ('done', 'cancelled')
             and workflow_id in (select key from ${schema}.workflows where status in ('cancelled', 'discarded'))))
       order by position limit ${MOST.take}`,
    );
    return [...rows.map(({ key }) => key), ...(await this.plan.read()).doubtfulStarts.slice(0, MOST.take)];
  }

  /** A chain starts by itself only when its last dependency completes, or by `autostart`, or on `resume`. */
  private async releasedChains(): Promise<string[]> {
    const { config, isPaused } = await this.definitions.read();
    if (isPaused || (config.autostart?.limit ?? 0) > 0) return [];
    const [chains, tasks] = [this.models.of(CHAINS), this.models.of(TASKS)];
    const dependents = (await chains.findBy({ status: 'todo' }))
      .filter(({ state }) => state.dependsOn.length > 0)
      .slice(0, MOST.take);
    if (dependents.length === 0) return [];
    const [dependencies, doneTasks] = await Promise.all([
      chains.findBy({ key: In(dependents.flatMap(({ state }) => state.dependsOn)) }),
      tasks.find({
        select: { key: true, chain_id: true },
        where: { chain_id: In(dependents.map(({ key }) => key)), status: 'done' },
      }),
    ]);
    const incomplete = new Set(dependencies.flatMap(({ key, state }) => (isChainComplete(state) ? [] : key)));
    const begun = new Set(doneTasks.map((task) => task.chain_id));
    return dependents
      .filter(({ key, state }) => !begun.has(key) && !state.dependsOn.some((id) => incomplete.has(id)))
      .map(({ key }) => key);
  }
}
