import { Injectable } from '@nestjs/common';
import { costOf, shortened, streamName, taskNamedIn, UNDER_WAY } from '#contracts';
import { EventStore } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { Session, TranscriptEntry } from '#sessions/api';
import { SessionStreams } from '#sessions/orchestrator';
import type { WaitingTask } from '#tasks/api';
import { CurrentPlan } from '#tasks/orchestrator';
import type { WorkflowDetail } from '#workflows/api';
import { goesOnByItself, lastActionIn, withOneOfEachBranch } from '../activity.js';
import type { Activity } from '../api/activity.js';
import { AttentionList } from './attention-list.js';
import { OpenWork } from './open-work.js';

type Row = Activity['underWay'][number];

/** A tool's result may fill a part of a transcript by itself. */
const PARTS_READ = 3;
const TITLE_CHARACTERS = 100;

@Injectable()
export class ActivityReader {
  constructor(
    private readonly store: EventStore,
    private readonly definitions: CurrentDefinitions,
    private readonly attention: AttentionList,
    private readonly openWork: OpenWork,
    private readonly plan: CurrentPlan,
    private readonly sessions: SessionStreams,
  ) {}

  async read(): Promise<Activity> {
    const position = await this.store.head();
    const { items: needsYou, health, work } = await this.attention.survey();
    const { config, isPaused } = await this.definitions.read();
    const open = work.tasks.map(({ task }) => task);
    const goesOn = (tasks: WaitingTask[]): boolean =>
      goesOnByItself(tasks, work.workflows, config.autostart?.limit);
    // The waits of the `todo` tasks are many, and matter only once all else is still.
    const isBusy =
      health.queues.some(({ running }) => running > 0) ||
      goesOn(open) ||
      goesOn(await this.openWork.withTodo(work));
    const { tasks } = await this.plan.read();
    return {
      position,
      paused: isPaused,
      underWay: [...(await this.workflowRows(work.workflows)), ...(await this.taskRows(open))],
      notStarted: [...tasks.values()].filter(({ status }) => status === 'todo').length,
      needsYou,
      isIdle: !isBusy,
    };
  }

  private async taskRows(open: WaitingTask[]): Promise<Row[]> {
    const queuedAt = ({ status, updatedAt }: WaitingTask): string => (status === 'landing' ? updatedAt : '');
    const tasks = withOneOfEachBranch(open)
      .filter(({ status }) => UNDER_WAY.includes(status))
      .sort((a, b) => queuedAt(a).localeCompare(queuedAt(b)));
    const sessions = await this.sessions.sessionsOf(...tasks.map(({ subject }) => subject));
    return Promise.all(
      tasks.map(async ({ subject, title, status, updatedAt, waitingFor }): Promise<Row> => {
        const own = sessions.filter((session) => taskNamedIn(session) === subject);
        const since = own[0]?.createdAt ?? updatedAt;
        return {
          kind: 'task',
          subject,
          title,
          status,
          since,
          waiting: waitingFor.text,
          ...(await this.workOf(own)),
        };
      }),
    );
  }

  private async workflowRows(workflows: WorkflowDetail[]): Promise<Row[]> {
    const rows: Row[] = [];
    for (const { id: subject, input = '', stageName: status, waiting } of workflows) {
      if (waiting?.for !== 'agent') continue;
      const own = (await this.sessions.agentsOf(subject)).map(({ session }) => session);
      const [title, since] = [shortened(input, TITLE_CHARACTERS), own[0]?.createdAt];
      if (since)
        rows.push({
          kind: 'workflow',
          subject,
          title,
          status,
          since,
          waiting: waiting.reason,
          ...(await this.workOf(own)),
        });
    }
    return rows;
  }

  private async workOf(sessions: Session[]): Promise<Pick<Row, 'cost' | 'costIsPartial' | 'agent'>> {
    const { usd: cost, atLeast: costIsPartial } = costOf(sessions);
    const running = sessions.findLast(({ status }) => status === 'running');
    if (!running) return { cost, costIsPartial };
    const { sessionId, role } = running;
    const stream = streamName('transcript', sessionId);
    const { events } = await this.store.read({ stream, descending: true, limit: PARTS_READ });
    const entries = events.toReversed().flatMap(({ data }) => data.entries as TranscriptEntry[]);
    return { cost, costIsPartial, agent: { sessionId, role, lastAction: lastActionIn(entries) } };
  }
}
