import { FINISHED, isUnfinished } from '#contracts';
import type { WaitReason } from '#contracts';
import { isMerged, waitOnPullRequest } from '#github';
import type { PullRequestView, WaitOnPullRequest } from '#github';
import { waitInQueue } from '#landing';
import type { Hold, QueueView, QueueWait, WaitOnChain } from '#landing';
import type { Session } from '#sessions/api';
import { startObstacle, subjectOf } from '#tasks';
import type { Board, StartContext, StartObstacle, TaskEntry } from '#tasks';

export type Wait =
  | Hold
  | QueueWait
  | WaitOnChain
  | WaitOnPullRequest
  | { on: 'guards'; verb: string; guard?: OpenExecution; reason?: WaitReason }
  | { on: 'refusal'; refusal: string }
  | { on: 'session'; session: Session; reason?: WaitReason }
  | ({ on: 'execution' } & OpenExecution)
  | { on: 'unread-event'; reason?: WaitReason }
  | { on: 'cycle'; cycle: string[] }
  | { on: 'other-work'; obstacle: StartObstacle }
  | { on: 'place'; limit: number }
  | { on: 'ended-session'; session: Session }
  | { on: 'nobody'; hadAgent?: boolean }
  | { on: 'block'; rejectionLimit?: number }
  | { on: 'backlog' | 'start' | 'person' };

export interface OpenExecution {
  executionId: string;
  hookName: string;
  reason?: WaitReason;
}

export interface TaskContext {
  sessions: (Session & { reason?: WaitReason })[];
  /** An agent has worked on the task in its present status before, so `task retry` would start it again. */
  hadAgent?: boolean;
  executions: OpenExecution[];
  /** Hookline has yet to act on an event about the task. `reason` is set if no dispatcher is there to do so. */
  unread?: { reason?: WaitReason };
  start?: StartContext;
  cycle?: string[];
  /** The limit of `autostart`, if that starts this task. */
  autostart?: number;
  hold?: Hold | WaitOnChain;
  queue?: QueueView;
  /** In place of `queue`, and for a task of any status, when tasks land through pull requests. */
  pullRequest?: PullRequestView;
  rejectionLimit: number;
  isPaused: boolean;
}

/** Every unfinished task has a wait, so that none is idle in silence. */
export function waitOf(board: Board, entry: TaskEntry, context: TaskContext): Wait | undefined {
  const { task, refusal, movedAt } = entry;
  const { pullRequest, hold, sessions, hadAgent, rejectionLimit } = context;
  if (FINISHED.includes(task.status)) return undefined;

  const pending = board.pending.get(subjectOf(task));
  if (pending) {
    const guard = context.executions.find(({ hookName }) =>
      pending.hooks.some(({ name }) => name === hookName),
    );
    return { on: 'guards', verb: pending.move.verb, guard, reason: (guard ?? context.unread)?.reason };
  }
  const hasMerged = pullRequest !== undefined && isMerged(pullRequest.state.phase);
  if (hold && !hasMerged) return hold;
  if (pullRequest && !context.queue && refusal === undefined && (task.status === 'landing' || hasMerged))
    return waitOnPullRequest(entry, pullRequest, context.isPaused);
  if (task.taken) return { on: 'person' };
  if (task.status === 'blocked')
    return { on: 'block', ...(task.rejections >= rejectionLimit && { rejectionLimit }) };
  if (refusal !== undefined) return { on: 'refusal', refusal };
  if (task.status === 'landing') return waitInQueue(board, entry, context);
  if (task.status === 'todo') return waitToStart(board, entry, context);

  const atWork = waitOnWork(context);
  if (atWork) return atWork;
  if (task.status === 'backlog') return { on: 'backlog' };
  const session = sessions.findLast(({ createdAt }) => createdAt >= movedAt);
  return session ? { on: 'ended-session', session } : { on: 'nobody', hadAgent };
}

function waitOnWork({ sessions, executions: [execution], unread }: TaskContext): Wait | undefined {
  const live = sessions.filter(({ status }) => isUnfinished(status));
  const session =
    live.find(({ question }) => question) ??
    live.findLast(({ status }) => status === 'running') ??
    live.at(-1);
  if (session) return { on: 'session', session, reason: session.reason };
  if (execution) return { on: 'execution', ...execution };
  return unread && { on: 'unread-event', ...unread };
}

function waitToStart(board: Board, { task }: TaskEntry, context: TaskContext): Wait {
  const { start, cycle, autostart, isPaused } = context;
  if (cycle) return { on: 'cycle', cycle };
  const obstacle = start && startObstacle(board, task, start);
  if (obstacle) return { on: 'other-work', obstacle };
  if (autostart === undefined) return waitOnWork(context) ?? { on: 'start' };
  return isPaused ? { on: 'resume' } : { on: 'place', limit: autostart };
}
