import { Injectable } from '@nestjs/common';
import { idInStream, isInStream, streamName, targetOf, taskNamedIn, usesPullRequests } from '#contracts';
import type { TaskStatus, WaitReason } from '#contracts';
import type { ExecutionStart } from '#engine';
import { JobControl, NO_DISPATCHER } from '#engine/commands';
import { EventStore } from '#engine/store';
import { chainPullRequestOf } from '#github';
import type { PullRequestView } from '#github';
import { PullRequestRuns } from '#github/orchestrator';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { holdOn, queueOf, waitOnChain } from '#landing';
import type { QueueView } from '#landing';
import { QueueRuns } from '#landing/orchestrator';
import type { Session } from '#sessions/api';
import { SessionStreams } from '#sessions/orchestrator';
import { findTask, isAutostarted } from '#tasks';
import type { BoardState } from '#tasks';
import type { WaitingFor, WaitingTask } from '#tasks/api';
import { Boards, CurrentPlan, Dependencies } from '#tasks/orchestrator';
import type { TaskWithWait } from '../stalled-work.js';
import { describeWait } from '../wait-wording.js';
import { waitOf } from '../waiting-for.js';
import type { TaskContext, Wait } from '../waiting-for.js';

/** The events after which the process manager may have to start another session, for a task that has had one. */
const SUPERVISED = /^(session:|execution:|hook:refused$|task:(retried|unblocked|released)$)/;

export type TaskState = BoardState & {
  subject: string;
  sessions: Session[];
  wait?: Wait;
  waitingFor?: WaitingFor;
};

/** Uses no read model, so that it answers while the read models are behind. */
@Injectable()
export class TaskWaits {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly sessions: SessionStreams,
    private readonly definitions: CurrentDefinitions,
    private readonly plan: CurrentPlan,
    private readonly dependencies: Dependencies,
    private readonly queues: QueueRuns,
    private readonly pullRequests: PullRequestRuns,
    private readonly jobs: JobControl,
  ) {}

  async of(subjects: string[]): Promise<WaitingTask[]> {
    return (await this.withWaits(subjects)).map(({ task }) => task);
  }

  async withWaits(subjects: string[]): Promise<TaskWithWait[]> {
    return (await this.read(subjects)).flatMap(({ subject, board, wait, waitingFor, sessions }) => {
      const { body: _, ...view } = findTask(board, subject).task;
      return wait && waitingFor
        ? { task: { ...view, subject, waitingFor }, wait, lastSession: sessions.at(-1) }
        : [];
    });
  }

  async read(subjects: string[]): Promise<TaskState[]> {
    if (subjects.length === 0) return [];
    // Work passes from an event to an execution, to a session, and to another event. It is read in that order, so that
    // none is missed on its way: whatever happens meanwhile is an event after these checkpoints.
    const checkpoints = await Promise.all([
      this.store.checkpoint('dispatcher'),
      this.store.checkpoint('process-manager'),
    ]);
    const open = await this.store.openWork(subjects);
    const allSessions = await this.sessions.sessionsOf(...subjects);
    const states = await Promise.all(
      subjects.map(async (subject) => ({
        subject,
        sessions: allSessions.filter((session) => taskNamedIn(session) === subject),
        ...(await this.boards.ofTask(subject)),
      })),
    );
    const unread = await this.withUnreadEvents(states, checkpoints);
    const { config, isPaused } = await this.definitions.read();
    const reasons = await this.jobs.waitReasons(open.map(({ stream = '' }) => stream));
    const absence: WaitReason | undefined =
      unread.size > 0 && !(await this.store.isLed('dispatcher'))
        ? { code: 'no-dispatcher', text: NO_DISPATCHER }
        : undefined;
    const queues = new Map<string, Promise<QueueView>>();
    const viewOf = (target: string): Promise<QueueView> => {
      const view =
        queues.get(target) ??
        this.queues
          .latest(target)
          .then(async ({ view }) => this.explained({ ...view, trials: await this.queues.trials(target) }));
      queues.set(target, view);
      return view;
    };

    const tasks = states.map(async (state): Promise<TaskState> => {
      const { subject, sessions, board } = state;
      const own = open.filter((event) => event.subject === subject);
      const entry = findTask(board, subject);
      const { task } = entry;
      const isWorkedOn = task.status === 'in-progress' || task.status === 'in-review';
      const { landing } = config;
      const target = landing && targetOf(board.chain, landing);
      const queue = task.status === 'landing' ? target && queueOf(task, target) : undefined;
      const context: TaskContext = {
        sessions: sessions.map((session) => ({
          ...session,
          reason: reasons[streamName('session', session.sessionId)],
        })),
        hadAgent:
          own.length === 0 &&
          sessions.length > 0 &&
          isWorkedOn &&
          (await this.hadAgent(subject, task.status)),
        executions: own
          .filter((event) => isInStream(event, 'execution'))
          .map((event) => ({
            executionId: idInStream(event),
            hookName: (event.data as ExecutionStart['data']).hookName,
            reason: reasons[event.stream ?? ''],
          })),
        unread: unread.has(subject) ? { reason: absence } : undefined,
        start: task.status === 'todo' ? await this.dependencies.startContext(board, task) : undefined,
        cycle: task.status === 'todo' ? (await this.plan.read()).cycles.get(subject) : undefined,
        hold:
          task.status === 'landing'
            ? (holdOn(task, landing, (await this.plan.read()).onRevertedWork.get(subject)) ??
              (landing && waitOnChain(board, entry, landing)))
            : undefined,
        autostart: isAutostarted(config, task, board.chain) ? config.autostart?.limit : undefined,
        queue: queue && (queue !== target || !usesPullRequests(landing)) ? await viewOf(queue) : undefined,
        pullRequest: usesPullRequests(config.landing)
          ? await this.explained(
              await this.pullRequests.latest(
                (task.isJoined && chainPullRequestOf(board, landing)) || subject,
              ),
            )
          : undefined,
        rejectionLimit: config.limits.rejections,
        isPaused,
      };
      const wait = waitOf(board, entry, context);
      return { ...state, wait, waitingFor: wait && describeWait(wait, task) };
    });
    return Promise.all(tasks);
  }

  private async withUnreadEvents(
    tasks: TaskState[],
    [dispatched, managed]: [number, number],
  ): Promise<Set<string>> {
    const supervised = new Set(
      tasks.flatMap(({ subject, sessions }) => (sessions.length > 0 ? subject : [])),
    );
    const { events } = await this.store.read({
      after: Math.min(dispatched, managed),
      subjects: tasks.map(({ subject }) => subject),
      published: true,
    });
    return new Set(
      events.flatMap(({ position, type, subject = '' }) =>
        position > dispatched || (supervised.has(subject) && SUPERVISED.test(type)) ? subject : [],
      ),
    );
  }

  private async hadAgent(subject: string, status: TaskStatus): Promise<boolean> {
    const { sessions } = await this.sessions.supervised(subject);
    return sessions.some(({ isAuthor, worksIn }) => isAuthor && worksIn === status);
  }

  private async explained<View extends QueueView | PullRequestView>(view: View): Promise<View> {
    if (!view.running) return view;
    const job = streamName('execution', view.executionId ?? '');
    return { ...view, reason: (await this.jobs.waitReasons([job]))[job] };
  }
}
