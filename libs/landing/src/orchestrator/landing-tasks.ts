import { Injectable } from '@nestjs/common';
import { causedByEvent, hasCode, streamOfTask } from '#contracts';
import { PROBE_PATTERN } from '../questions.js';
import type { Config, HooklineEvent } from '#contracts';
import type { ProbeRequest } from '../questions.js';
import { Bus } from '#engine/bus';
import { derivedId, EventStore } from '#engine/store';
import { askService } from '../../../engine/src/http/ask-service.js';
import { asHookline } from '../../../engine/src/http/caller.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { findTask } from '../../../tasks/src/board.js';
import type { Board, TaskTransition } from '../../../tasks/src/board.js';
import { BoardDecisions } from '../../../tasks/src/orchestrator/board-decisions.js';
import { Boards } from '../../../tasks/src/orchestrator/boards.js';
import { CurrentPlan } from '../../../tasks/src/orchestrator/current-plan.js';
import { Transitions } from '../../../tasks/src/orchestrator/transitions.js';
import { editTask } from '../../../tasks/src/task-changes.js';
import { holdOn } from '../holds.js';
import { includesEntry, queueEntryOf } from '../queue.js';
import type { QueueEntry, QueueObstacle } from '../queue.js';

const PROBE_PATIENCE_MS = 2000;

/** Whether a task is still as a decision found it. */
export type Precondition = (board: Board) => boolean;

/** What landing does to tasks, by a merge queue or by a pull request. */
@Injectable()
export class LandingTasks {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly boards: Boards,
    private readonly plan: CurrentPlan,
    private readonly decisions: BoardDecisions,
    private readonly transitions: Transitions,
  ) {}

  async move(
    subject: string,
    move: Omit<TaskTransition, 'of' | 'subject'>,
    holds: Precondition,
  ): Promise<void> {
    if (!holds((await this.boards.ofTask(subject)).board)) return;
    await this.transitions.request(
      await this.callerFor(subject),
      {
        stream: () => streamOfTask(subject),
        move: (board) => (holds(board) ? { of: 'task', subject, ...move } : undefined),
      },
      true,
    );
  }

  /** Those of the tasks that are approved and must wait outside their merge queue. */
  async held(subjects: string[], { landing }: Config): Promise<string[]> {
    if (subjects.length === 0) return [];
    const { tasks, onRevertedWork } = await this.plan.read();
    return subjects.filter((subject) => {
      const task = tasks.get(subject);
      return task?.status === 'landing' && holdOn(task, landing, onRevertedWork.get(subject)) !== undefined;
    });
  }

  /** Records that a rewrite of its target has given a landed task another commit. */
  async rehash(subject: string, commitHash: string, holds: Precondition): Promise<void> {
    await this.decisions.make(await this.callerFor(subject), {
      stream: () => streamOfTask(subject),
      decide: ({ board }, now) => (holds(board) ? editTask(board, subject, { commitHash }, now) : []),
    });
  }

  /** Returns false if the precondition no longer holds. */
  async lock(subject: string, holds: Precondition): Promise<boolean> {
    const { events } = await this.decisions.make(await this.callerFor(subject), {
      stream: () => streamOfTask(subject),
      decide: ({ board }) =>
        holds(board)
          ? [{ type: '@task:locked', subject, data: { taskId: findTask(board, subject).task.id } }]
          : [],
    });
    return events.length > 0;
  }

  /** A task whose landing is with its guards stays locked, as it is on its target already. */
  async unlock(subject: string): Promise<void> {
    await this.decisions.make(await this.callerFor(subject), {
      stream: () => streamOfTask(subject),
      decide: ({ board }) =>
        board.pending.has(subject)
          ? []
          : [{ type: '@task:unlocked', subject, data: { taskId: findTask(board, subject).task.id } }],
    });
  }

  async isOver(target: string, obstacle: QueueObstacle): Promise<boolean> {
    if (Date.now() >= Date.parse(obstacle.retryAt)) return true;
    if (obstacle.kind === 'error') return false;
    const candidate = obstacle.kind === 'uncommitted-work' ? obstacle.candidate : undefined;
    const probe: ProbeRequest = { target, base: obstacle.base, candidate };
    return askService<boolean>(this.bus, PROBE_PATTERN, probe, PROBE_PATIENCE_MS).catch((error: unknown) => {
      if (hasCode(error, 'unavailable')) return false;
      throw error;
    });
  }

  /** What landing does to a task follows from the task's latest event, so that its rework stays within its budget. */
  async callerFor(subject: string): Promise<Caller> {
    return asHookline(causedByEvent((await this.latest(subject, 'task:*')) as HooklineEvent));
  }

  async latest(subject: string, type: string): Promise<HooklineEvent | undefined> {
    return (
      await this.store.read({ stream: streamOfTask(subject), subject, type, descending: true, limit: 1 })
    ).events[0];
  }
}

/** The task still waits to land as this entry. */
export function waitsAs(entry: QueueEntry): Precondition {
  return (board) => {
    const now = queueEntryOf(board, findTask(board, entry.subject));
    return now !== undefined && includesEntry([now], entry);
  };
}

/** Stands for all the settings that can change the result of verify. */
export function verifySettings({ landing, worktree, inheritEnv }: Config): string {
  return derivedId(JSON.stringify([landing, worktree, inheritEnv]));
}
