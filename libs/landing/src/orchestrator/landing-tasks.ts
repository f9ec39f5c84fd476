import { Injectable } from '@nestjs/common';
import { causedByEvent, streamOfTask, UNDER_WAY } from '#contracts';
import type { Config, HooklineEvent } from '#contracts';
import { Bus } from '#engine/bus';
import { CommandRunner } from '#engine/commands';
import { asHookline, askService } from '#engine/http';
import type { Caller } from '#engine/http';
import { derivedId, EventStore } from '#engine/store';
import { BOARD, findTask } from '#tasks';
import type { Board, IndexedTask, TaskTransition } from '#tasks';
import { CurrentPlan, Transitions } from '#tasks/orchestrator';
import { holdOn } from '../holds.js';
import { PROBE_PATTERN } from '../questions.js';
import type { ProbeRequest } from '../questions.js';
import { includesEntry, queueEntryOf } from '../queue.js';
import type { QueueEntry, QueueObstacle } from '../queue.js';

const PROBE_PATIENCE_MS = 2000;

export type Precondition = (board: Board) => boolean;

export interface TaskMove {
  subject: string;
  move: Omit<TaskTransition, 'of' | 'subject'>;
  precondition: Precondition;
}

export type TaskLock = { subject: string } & (
  | { isLocked: true; precondition: Precondition }
  | { isLocked: false }
);

@Injectable()
export class LandingTasks {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly plan: CurrentPlan,
    private readonly runner: CommandRunner,
    private readonly transitions: Transitions,
  ) {}

  async move({ subject, move, precondition }: TaskMove): Promise<void> {
    await this.transitions.request(
      await this.callerFor(subject),
      {
        stream: streamOfTask(subject),
        move: (board) => (precondition(board) ? { of: 'task', subject, ...move } : undefined),
      },
      true,
    );
  }

  async approved(): Promise<IndexedTask[]> {
    const { tasks } = await this.plan.read();
    return [...tasks.values()].filter(({ status }) => status === 'landing');
  }

  async underWay(): Promise<IndexedTask[]> {
    const { tasks } = await this.plan.read();
    return [...tasks.values()].filter(({ status }) => UNDER_WAY.includes(status));
  }

  async landed(): Promise<(subject: string) => boolean> {
    const { tasks } = await this.plan.read();
    return (subject) => tasks.get(subject)?.status === 'done';
  }

  async held(subjects: string[], { landing }: Config): Promise<string[]> {
    if (subjects.length === 0) return [];
    const { tasks, onRevertedWork } = await this.plan.read();
    return subjects.filter((subject) => {
      const task = tasks.get(subject);
      return task?.status === 'landing' && holdOn(task, landing, onRevertedWork.get(subject)) !== undefined;
    });
  }

  async rehash(subject: string, commitHash: string, precondition: Precondition): Promise<void> {
    await this.runner.run(BOARD, await this.callerFor(subject), {
      stream: streamOfTask(subject),
      gather: ({ board }) =>
        precondition(board) ? { do: 'edit', subject, edit: { commitHash } } : undefined,
    });
  }

  async setLock(lock: TaskLock): Promise<boolean> {
    const { subject } = lock;
    const { events } = await this.runner.run(BOARD, await this.callerFor(subject), {
      stream: streamOfTask(subject),
      gather: ({ board }) => {
        if (!lock.isLocked) return { do: 'unlock', subject };
        return lock.precondition(board) ? { do: 'lock', subject } : undefined;
      },
    });
    return !lock.isLocked || events.length > 0;
  }

  async isObstacleOver(target: string, obstacle: QueueObstacle): Promise<boolean> {
    if (Date.now() >= Date.parse(obstacle.retryAt)) return true;
    if (obstacle.kind === 'error') return false;
    const candidate = obstacle.kind === 'uncommitted-work' ? obstacle.candidate : undefined;
    const probe: ProbeRequest = { target, base: obstacle.base, candidate };
    return askService<boolean>(this.bus, PROBE_PATTERN, probe, PROBE_PATIENCE_MS);
  }

  /** What landing does to a task follows from the task's latest event, so that its rework stays within its budget. */
  private async callerFor(subject: string): Promise<Caller> {
    return asHookline(causedByEvent((await this.latest(subject, 'task:*')) as HooklineEvent));
  }

  async latest(subject: string, type: string): Promise<HooklineEvent | undefined> {
    return (
      await this.store.read({ stream: streamOfTask(subject), subject, type, descending: true, limit: 1 })
    ).events[0];
  }
}

export function waitsAs(entry: QueueEntry): Precondition {
  return (board) => {
    const now = queueEntryOf(board, findTask(board, entry.subject));
    return now !== undefined && includesEntry([now], entry);
  };
}

export function verifySettings({ landing, worktree, inheritEnv, sandbox }: Config): string {
  return derivedId(JSON.stringify([landing, worktree, inheritEnv, ...(sandbox ? [sandbox] : [])]));
}
