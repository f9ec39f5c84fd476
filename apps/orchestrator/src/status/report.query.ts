import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { In } from 'typeorm';
import { costOf, streamName, taskNamedIn, UNDER_WAY } from '#contracts';
import type { LandedTask, Report, TaskStatus, WaitingTask } from '#contracts';
import type { SessionFact, TaskFact } from '#lifecycle';
import { EventStore, READ_MODELS } from '#store';
import { AttentionList } from '../attention/attention-list.js';
import { OpenWork } from '../attention/open-work.js';
import { CurrentDefinitions } from '../deciding/current-definitions.js';
import { Streams } from '../deciding/streams.js';
import { ReadModels } from '../reading/read-models.js';
import { AgentCosts } from './agent-costs.js';

const DAY_MS = 24 * 3_600_000;
const MOST_LANDED = 500;

export class GetReport extends Query<Report> {
  constructor(readonly since?: string) {
    super();
  }
}

/** What landed and what it cost are of a period. The other lists say how things stand now. */
@QueryHandler(GetReport)
export class GetReportHandler implements IQueryHandler<GetReport> {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly definitions: CurrentDefinitions,
    private readonly attention: AttentionList,
    private readonly openWork: OpenWork,
    private readonly streams: Streams,
    private readonly costs: AgentCosts,
  ) {}

  async execute(query: GetReport): Promise<Report> {
    const since = new Date(query.since ?? Date.now() - DAY_MS);
    const { items: needsYou, work } = await this.attention.survey();
    const [{ isPaused }, tasks, completed, costs, parked] = await Promise.all([
      this.definitions.read(),
      this.openWork.withTodo(work.tasks),
      this.completed(since),
      this.costs.since(since),
      this.parkedRunners(),
    ]);
    const listed = new Set(needsYou.map(taskNamedIn));
    const others = async (
      statuses: readonly TaskStatus[],
    ): Promise<{ items: WaitingTask[]; count: number }> => {
      const read = tasks.filter(({ status }) => statuses.includes(status));
      const items = read.filter(({ subject }) => !listed.has(subject));
      const all = await this.models.of(READ_MODELS.tasks).countBy({ status: In(statuses) });
      return { items, count: items.length + Math.max(all - read.length, 0) };
    };
    const [inProgress, notStarted] = await Promise.all([others(UNDER_WAY), others(['todo'])]);
    return {
      since: since.toISOString(),
      paused: isPaused,
      landed: await this.withCosts(completed.slice(-MOST_LANDED)),
      needsYou,
      inProgress: inProgress.items,
      notStarted: notStarted.items,
      counts: {
        landed: completed.length,
        needsYou: needsYou.length,
        inProgress: inProgress.count,
        notStarted: notStarted.count,
      },
      parked,
      ...costs,
    };
  }

  /** A task that was reopened since is left out, unless it was completed again. */
  private async completed(since: Date): Promise<Omit<LandedTask, 'cost' | 'costIsPartial'>[]> {
    const events = await this.store.readDecidedSince<TaskFact>(['task:completed', 'task:reopened'], since);
    const latest = new Map(events.map((event) => [event.subject, event]));
    return events
      .filter((event) => event.type === 'task:completed' && latest.get(event.subject) === event)
      .map(({ subject = '', time, data: { task } }) => ({
        subject,
        title: task.title,
        time,
        commitHash: task.commitHash,
      }));
  }

  private async withCosts(tasks: Omit<LandedTask, 'cost' | 'costIsPartial'>[]): Promise<LandedTask[]> {
    const sessions = await this.streams.sessionsOf(...tasks.map(({ subject }) => subject));
    return tasks.map((task) => {
      const { usd, atLeast } = costOf(sessions.filter((session) => taskNamedIn(session) === task.subject));
      return { ...task, cost: usd, costIsPartial: atLeast };
    });
  }

  /** A session that is parked before its first run has no runner yet, so the runner is read from the event. */
  private async parkedRunners(): Promise<Report['parked']> {
    const rows = await this.models
      .of(READ_MODELS.sessions)
      .find({ select: { key: true }, where: { status: 'parked' } });
    const events = await this.store.readStreams<SessionFact>(
      ...rows.map(({ key }) => streamName('session', key)),
    );
    const latest = new Map(
      events.flatMap((event) => (event.type === 'session:parked' ? [[event.stream, event.data]] : [])),
    );
    const runners = new Map<string, Report['parked'][number]>();
    for (const { runner, until } of [...latest.values()].sort((a, b) => a.until.localeCompare(b.until)))
      runners.set(runner, { runner, until, sessions: (runners.get(runner)?.sessions ?? 0) + 1 });
    return [...runners.values()];
  }
}
