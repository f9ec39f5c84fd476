import { HooklineError, TASK_EVENTS, TASK_VERBS, UNDER_WAY } from '#contracts';
import type { Task, TaskStatus, TaskVerb } from '#contracts';
import { findTask } from './board.js';
import type {
  Board,
  ChainFact,
  GuardedTransition,
  TaskData,
  TaskEntry,
  TaskFact,
  TaskTransition,
} from './board.js';
import { chainFact } from './chain-decisions.js';
import { describeDependencies, openDependencies } from './dependencies.js';
import type { OtherTasks } from './dependencies.js';
import { taskData } from './task-changes.js';

/** What a transition depends on beside its own board. */
export interface TransitionContext {
  now: string;
  rejectionLimit: number;
  /** The chains that this one depends on, and that are not complete. */
  waitsFor: string[];
  /** For a start: the task's dependencies on other boards. */
  others?: OtherTasks;
  /** The branch that the board's tasks land on, when `landing` is set. */
  target?: string;
}

type Request = TaskTransition & Pick<GuardedTransition, 'sessionId' | 'committed'>;

const ALLOWED_FROM: Record<TaskTransition['verb'], readonly TaskStatus[]> = {
  ready: ['backlog'],
  start: ['todo'],
  submit: ['in-progress'],
  approve: ['in-review'],
  reject: ['in-review', 'landing'],
  // A person can merge a task's pull request while the task is being reworked.
  land: [...UNDER_WAY, 'blocked'],
  block: ['backlog', 'todo', ...UNDER_WAY],
  unblock: ['blocked'],
  reopen: ['done'],
  cancel: ['backlog', 'todo', ...UNDER_WAY, 'blocked'],
  retry: [...UNDER_WAY, 'blocked', 'cancelled'],
};

export const TRANSITION_EVENTS = { ...TASK_EVENTS, land: 'task:landed' } as const;

export function allowedVerbs(status: TaskStatus): TaskVerb[] {
  return TASK_VERBS.filter((verb) => ALLOWED_FROM[verb].includes(status));
}

export function transitionTask(
  board: Board,
  request: Request,
  context: TransitionContext,
): (TaskFact | ChainFact)[] {
  const { subject, verb, reason, sessionId } = request;
  const { now, rejectionLimit } = context;
  const entry = findTask(board, subject);
  const previousStatus = entry.task.status;
  const refusal = transitionRefusal(board, entry, request, context);
  if (refusal) {
    const { cause, ...details } = refusal;
    throw new HooklineError('transition-refused', `cannot ${verb} task ${subject}: ${cause}`, {
      taskStatus: previousStatus,
      ...details,
    });
  }

  const task: Task = { ...entry.task, ...changesOf(entry, request, context), reason, updatedAt: now };
  if (verb === 'reject' && task.rejections >= rejectionLimit) {
    // There is no task:rejected, whose hooks would start more rework. `unblock` later leads to in-progress.
    const blocked = taskData(board, { ...task, status: 'blocked' });
    return [
      {
        type: 'task:blocked',
        subject,
        data: { ...blocked, previousStatus: task.status, reason, rejectionLimit },
      },
    ];
  }

  const isDone = task.status === 'done';
  const data: TaskData = {
    ...taskData(board, task),
    ...{ previousStatus, reason, sessionId },
    firstCompletion: (isDone && !entry.everCompleted) || undefined,
    committed: request.committed && true,
  };
  const type = TRANSITION_EVENTS[verb];
  const hook = entry.hooks[type];
  const facts: (TaskFact | ChainFact)[] = [{ type, subject, data: { ...data, hooks: hook && [hook] } }];
  if (isDone) facts.push({ type: 'task:completed', subject, data });
  if (data.chain && verb === 'start' && !board.started)
    facts.push(chainFact(board, 'chain:started', data.chain));
  if (data.chain?.status === 'done') facts.push(chainFact(board, 'chain:completed', data.chain));
  return facts;
}

export function transitionRefusal(
  board: Board,
  { task, isLocked }: TaskEntry,
  { verb, commit }: Pick<Request, 'verb' | 'commit'>,
  { waitsFor, others }: Pick<TransitionContext, 'waitsFor' | 'others'>,
): { cause: string; [detail: string]: unknown } | undefined {
  if (!ALLOWED_FROM[verb].includes(task.status)) {
    const allowed = allowedVerbs(task.status);
    return { cause: `it is ${task.status}; allowed now: ${allowed.join(', ')}`, allowed };
  }
  if (isLocked && verb !== 'land')
    return {
      cause: 'it is being merged right now; "hookline landing list" shows that',
    };
  if (verb === 'start') {
    if (waitsFor.length > 0)
      return { cause: `its chain waits for ${waitsFor.join(', ')}, and will then start by itself`, waitsFor };
    const open = openDependencies(board, task, others);
    if (open.length > 0) {
      const dependsOn = open.map(({ subject }) => subject);
      return { cause: `it depends on ${describeDependencies(open)}`, dependsOn };
    }
  }
  if (verb === 'approve' && commit !== undefined && !task.commitHash?.startsWith(commit)) {
    return {
      cause:
        task.commitHash === undefined
          ? 'it was submitted with no commit; a commit is recorded when "landing" is set and the task has a worktree'
          : `its submitted commit is ${task.commitHash}, not ${commit}; "hookline task diff" shows it`,
      commitHash: task.commitHash,
    };
  }
  return undefined;
}

function changesOf(
  { task, previousStatus = 'todo' }: TaskEntry,
  { verb, reason, commit, approved, committed }: Request,
  { target }: TransitionContext,
): Partial<Task> {
  const noCommit = { commitHash: undefined, approvedCommit: undefined };
  switch (verb) {
    case 'ready':
      return { status: 'todo' };
    case 'start':
      return { status: 'in-progress' };
    case 'submit':
      return { status: 'in-review', commitHash: committed?.commitHash };
    case 'approve': {
      const commitHash = task.commitHash ?? committed?.commitHash;
      // The merge queue may still reject the task, so its count of rejections stands until it has landed.
      return target !== undefined && commitHash !== undefined
        ? { status: 'landing', commitHash }
        : { status: 'done', rejections: 0 };
    }
    case 'land':
      return {
        status: 'done',
        rejections: 0,
        commitHash: commit,
        approvedCommit: approved ?? task.commitHash,
      };
    case 'reject':
      return { status: 'in-progress', ...noCommit, lastRejection: reason, rejections: task.rejections + 1 };
    case 'block':
      return { status: 'blocked' };
    case 'unblock':
      return { status: previousStatus, rejections: 0 };
    case 'reopen':
      return { status: 'in-progress', ...noCommit };
    case 'cancel':
      return { status: 'cancelled' };
    case 'retry':
      if (task.status === 'cancelled') return { status: 'todo', rejections: 0, ...noCommit };
      return task.status === 'blocked' ? { status: previousStatus, rejections: 0 } : {};
  }
}
