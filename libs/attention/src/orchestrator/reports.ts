import { Injectable } from '@nestjs/common';
import { costOf, streamName, taskNamedIn } from '#contracts';
import { summariseFindings } from '#contracts/findings';
import { ReadModels } from '#engine/http';
import { EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { TargetAudit } from '#landing/orchestrator';
import { withRefusedCalls } from '#sessions';
import type { SessionFact } from '#sessions';
import type { Session } from '#sessions/api';
import { SESSIONS } from '#sessions/event-store';
import { SessionStreams } from '#sessions/orchestrator';
import type { TaskFact } from '#tasks';
import { CurrentPlan } from '#tasks/orchestrator';
import type { Report, ReportedTask } from '../api/views.js';
import { sortIntoLists } from '../report-lists.js';
import type { ListedTask } from '../report-lists.js';
import { AgentCosts } from './agent-costs.js';
import { AttentionList } from './attention-list.js';
import { OpenWork } from './open-work.js';

const DAY_MS = 24 * 3_600_000;
const MOST_NAMED = 500;

/** The finished tasks and the cost are of a period. The other lists say how things stand now. */
@Injectable()
export class Reports {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly definitions: CurrentDefinitions,
    private readonly plan: CurrentPlan,
    private readonly audit: TargetAudit,
    private readonly attention: AttentionList,
    private readonly openWork: OpenWork,
    private readonly sessions: SessionStreams,
    private readonly costs: AgentCosts,
  ) {}

  async since(given?: string): Promise<Report> {
    const since = new Date(given ?? Date.now() - DAY_MS);
    await this.audit.run();
    const { notes } = await this.audit.run(new Set((await this.endings(since)).keys()));
    const { items: needsYou, work } = await this.attention.survey();
    const [{ isPaused }, open, costs, parked] = await Promise.all([
      this.definitions.read(),
      this.openWork.withTodo(work),
      this.costs.since(since),
      this.parkedRunners(),
    ]);
    // The tasks are read last, so that one which has finished meanwhile is in its list and in no other.
    const tasks = [...(await this.plan.read()).tasks.values()];
    const lists = sortIntoLists({
      tasks,
      open: await this.openWork.withMoved(open, tasks),
      needsYou,
      endings: await this.endings(since),
      since: since.toISOString(),
    });
    const named = (list: ListedTask[]): Promise<ReportedTask[]> => this.withSessions(list.slice(-MOST_NAMED));
    return {
      since: since.toISOString(),
      paused: isPaused,
      ...lists,
      landed: await this.withSessions(lists.landed.slice(-MOST_NAMED), (task, sessions) => ({
        notes: [
          notes.get(task.subject) ?? [],
          task.notes,
          summariseFindings(withRefusedCalls([], sessions)),
        ].flat(),
      })),
      reverted: await named(lists.reverted),
      unchanged: await named(lists.unchanged),
      cancelled: await named(lists.cancelled),
      done: await named(lists.done),
      backlog: await named(lists.backlog),
      parked,
      ...costs,
    };
  }

  private async endings(since: Date): Promise<Map<string, string>> {
    const events = await this.store.readDecidedSince<TaskFact>(
      ['task:completed', 'task:cancelled', 'task:reverted'],
      since,
    );
    const endings = new Map<string, string>();
    for (const { subject = '', time } of events) {
      endings.delete(subject);
      endings.set(subject, time);
    }
    return endings;
  }

  /** Adds each task's cost, and what `more` makes of its sessions. */
  private async withSessions<Listed extends ListedTask>(
    tasks: Listed[],
    more?: (task: Listed, sessions: Session[]) => Partial<Listed>,
  ): Promise<(Listed & ReportedTask)[]> {
    const all =
      tasks.length === 0 ? [] : await this.sessions.sessionsOf(...tasks.map(({ subject }) => subject));
    return tasks.map((task) => {
      const sessions = all.filter((session) => taskNamedIn(session) === task.subject);
      const { usd, atLeast } = costOf(sessions);
      return { ...task, ...more?.(task, sessions), cost: usd, costIsPartial: atLeast };
    });
  }

  /** A session that is parked before its first run has no runner yet, so the runner is read from the event. */
  private async parkedRunners(): Promise<Report['parked']> {
    const rows = await this.models.of(SESSIONS).find({ select: { key: true }, where: { status: 'parked' } });
    const events = await this.store.readStreams<SessionFact>(
      ...rows.map(({ key }) => streamName('session', key)),
    );
    const latest = new Map(
      events.flatMap((event) => (event.type === 'session:parked' ? [[event.stream, event.data]] : [])),
    );
    const runners = new Map<string, Report['parked'][number]>();
    for (const { runner, cause, until } of [...latest.values()].sort((a, b) =>
      a.until.localeCompare(b.until),
    ))
      if (runner !== undefined && cause !== 'checkout')
        runners.set(runner, { runner, cause, until, sessions: (runners.get(runner)?.sessions ?? 0) + 1 });
    return [...runners.values()];
  }
}
