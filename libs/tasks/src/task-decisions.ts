import { FINISHED, HooklineError, TASK_EVENTS, TASK_VERBS, UNDER_WAY } from '#contracts';
import type { TaskStatus, TaskVerb } from '#contracts';
import type { Task } from './api/views.js';
import { findTask, foldBoard, subjectOf } from './board.js';
import type {
  Board,
  ChainFact,
  GuardedTransition,
  TaskData,
  TaskEntry,
  TaskFact,
  TaskTransition,
} from './board.js';
import { branchUpTo, isBeingMerged, nameOfChainBranch, tasksToJoinAgain } from './chain-branch.js';
import { chainFact } from './chain-decisions.js';
import { describeDependencies, openDependencies } from './dependencies.js';
import type { OtherTasks } from './dependencies.js';
import { taskData } from './task-changes.js';

export interface TransitionContext {
  now: string;
  rejectionLimit: number;
  waitsFor: string[];
  others?: OtherTasks;
  target?: string;
  landsPerChain?: boolean;
  /** The session that submits has a message that it has not read. */
  hasUnreadMessage?: boolean;
}

type TaskRequest = TaskTransition & Pick<GuardedTransition, 'sessionId' | 'byPerson' | 'committed'>;

const ALLOWED_FROM: Record<TaskTransition['verb'], readonly TaskStatus[]> = {
  ready: ['backlog'],
  start: ['todo'],
  submit: ['in-progress'],
  // A person may have to add their approval to an agent's.
  approve: ['in-review', 'landing'],
  reject: ['in-review', 'landing'],
  join: ['landing'],
  // A person can merge a task's pull request while the task is being reworked, and can undo a revert.
  land: [...UNDER_WAY, 'blocked', 'reverted'],
  revert: ['done'],
  block: ['backlog', 'todo', ...UNDER_WAY],
  unblock: ['blocked'],
  reopen: ['done', 'reverted'],
  cancel: ['backlog', 'todo', ...UNDER_WAY, 'blocked', 'reverted'],
  retry: [...UNDER_WAY, 'blocked', 'cancelled', 'reverted'],
  take: ['todo', ...UNDER_WAY, 'blocked'],
  release: ['in-progress'],
};

/** Any other verb could set an agent to work in the folder that a person is editing. */
const WHILE_TAKEN: TaskTransition['verb'][] = ['submit', 'release', 'cancel', 'land'];

export const TRANSITION_EVENTS = {
  ...TASK_EVENTS,
  join: 'task:joined',
  land: 'task:landed',
  revert: 'task:reverted',
} as const;

type TaskStanding = Pick<Task, 'status' | 'approvedBy' | 'taken'>;

function isAllowed(
  verb: TaskTransition['verb'],
  { status, approvedBy, taken }: TaskStanding,
  byPerson = true,
): boolean {
  if (taken) return WHILE_TAKEN.includes(verb);
  if (verb === 'release') return false;
  const isSecondApproval = verb === 'approve' && status === 'landing';
  return ALLOWED_FROM[verb].includes(status) && (!isSecondApproval || (byPerson && approvedBy === 'agent'));
}

export function allowedVerbs(task: TaskStanding, byPerson?: boolean): TaskVerb[] {
  return TASK_VERBS.filter((verb) => isAllowed(verb, task, byPerson));
}

/** The tasks on a chain's branch land in one commit of the board, as they do in one of the target. */
export function transitionTask(
  board: Board,
  request: TaskRequest,
  context: TransitionContext,
): (TaskFact | ChainFact)[] {
  const { id } = findTask(board, request.subject).task;
  const branch = request.verb === 'land' ? branchUpTo(board, id) : undefined;
  if (!branch) return transitionOneTask(board, request, context);
  let current = board;
  return branch.tasks.flatMap(({ task }) => {
    const approved = task.isJoined ? task.commitHash : task.joinedAs?.at(-1);
    const facts = transitionOneTask(
      current,
      {
        ...request,
        subject: subjectOf(task),
        approved,
        findings: task.id === id ? request.findings : undefined,
      },
      context,
    );
    current = foldBoard(facts, current);
    return facts;
  });
}

function transitionOneTask(
  board: Board,
  request: TaskRequest,
  context: TransitionContext,
): (TaskFact | ChainFact)[] {
  const { subject, verb, reason, sessionId } = request;
  const { now, rejectionLimit } = context;
  const entry = findTask(board, subject);
  const previousStatus = entry.task.status;
  const refusal = transitionRefusal(
    board,
    entry,
    { ...request, byPerson: request.byPerson ?? false },
    context,
  );
  if (refusal) {
    const { cause, ...details } = refusal;
    throw new HooklineError('transition-refused', `cannot ${verb} task ${subject}: ${cause}`, {
      taskStatus: previousStatus,
      ...details,
    });
  }

  const task: Task = {
    ...entry.task,
    taken: undefined,
    ...fieldsChangedBy(board, entry, request, context),
    reason,
    updatedAt: now,
  };
  if (task.status === 'done' || task.status === 'cancelled') delete task.wasReverted;
  if (verb === 'reject' && !request.conflict && task.rejections >= rejectionLimit) {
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
    chainBranch: request.branch,
  };
  const type = TRANSITION_EVENTS[verb];
  const hook = entry.hooks[type];
  const facts: (TaskFact | ChainFact)[] = [{ type, subject, data: { ...data, hooks: hook && [hook] } }];
  if (isDone) facts.push({ type: 'task:completed', subject, data });
  for (const later of verb === 'cancel' ? tasksToJoinAgain(board, task.id) : []) {
    const edited = taskData(foldBoard(facts, board), { ...later, updatedAt: now });
    facts.push({ type: 'task:edited', subject: subjectOf(later), data: edited });
  }
  if (data.chain && (verb === 'start' || verb === 'take') && !board.started)
    facts.push(chainFact(board, 'chain:started', data.chain));
  if (data.chain?.status === 'done') facts.push(chainFact(board, 'chain:completed', data.chain));
  return facts;
}

export function transitionRefusal(
  board: Board,
  entry: TaskEntry,
  { verb, commit, byPerson }: Pick<TaskRequest, 'verb' | 'commit'> & { byPerson?: boolean },
  { waitsFor, others, hasUnreadMessage }: Pick<TransitionContext, 'waitsFor' | 'others' | 'hasUnreadMessage'>,
): { cause: string; [detail: string]: unknown } | undefined {
  const { task } = entry;
  if (!isAllowed(verb, task, byPerson)) {
    const allowed = allowedVerbs(task, byPerson);
    return {
      cause: `it is ${task.taken ? 'taken by a person' : task.status}; allowed now: ${allowed.join(', ')}`,
      allowed,
    };
  }
  if (verb !== 'land' && verb !== 'join' && isBeingMerged(board, entry))
    return {
      cause: 'it is being merged right now; "hookline landing list" shows that',
    };
  if (hasUnreadMessage) return { cause: 'you had an unread message; submit again once you have acted on it' };
  if (verb === 'start' || (verb === 'take' && task.status === 'todo')) {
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

const UNSUBMITTED: Partial<Task> = {
  commitHash: undefined,
  approvedCommit: undefined,
  findings: undefined,
  changedInPlace: undefined,
  approvedBy: undefined,
  chainBranch: undefined,
  isJoined: undefined,
};

const UNDONE: Partial<Task> = {
  ...UNSUBMITTED,
  joinedAs: undefined,
  lastRejection: undefined,
  commitMessage: undefined,
  conflict: undefined,
};

function fieldsChangedBy(
  board: Board,
  { task, previousStatus = 'todo' }: TaskEntry,
  request: TaskRequest,
  context: TransitionContext,
): Partial<Task> {
  const { verb, reason, commit, approved, committed, byPerson, conflict } = request;
  const findings = request.findings ? [...(task.findings ?? []), ...request.findings] : task.findings;
  // A task that began under `landing` keeps its target, so that no change of settings lets it skip the queue.
  const target = context.target ?? task.target;
  switch (verb) {
    case 'ready':
      return { status: 'todo' };
    case 'start':
      return { status: 'in-progress', target: context.target };
    case 'submit':
      return {
        ...{ status: 'in-review', ...UNSUBMITTED, ...committed, target, summary: reason },
        // A task that adds nothing to its work on the chain's branch still has that to land.
        commitHash: committed?.commitHash ?? task.joinedAs?.at(-1),
      };
    case 'approve': {
      const { commitHash, changedInPlace } = { ...task, ...committed };
      const collects = task.testsFirst || context.landsPerChain || board.joins.length > 0;
      const chainBranch = board.chain && collects ? nameOfChainBranch(board.chain.id) : undefined;
      // The merge queue may still reject the task, so its count of rejections stands until it has landed.
      return commitHash !== undefined || (changedInPlace && !byPerson)
        ? {
            status: 'landing',
            ...committed,
            target,
            chainBranch: task.chainBranch ?? chainBranch,
            approvedBy: byPerson ? 'person' : 'agent',
          }
        : { status: 'done', ...committed, target, rejections: 0 };
    }
    case 'join':
      return { isJoined: true, findings, joinedAs: [...new Set([task.joinedAs ?? [], commit ?? []].flat())] };
    case 'land':
      return {
        status: 'done',
        isJoined: undefined,
        conflict: undefined,
        findings,
        rejections: 0,
        commitHash: commit,
        approvedCommit: approved ?? task.commitHash,
        target: request.target ?? target,
      };
    case 'revert':
      return { status: 'reverted', wasReverted: true };
    case 'reject':
      return {
        status: 'in-progress',
        ...UNSUBMITTED,
        lastRejection: reason,
        rejections: task.rejections + (conflict ? 0 : 1),
        conflict: conflict && { ...conflict, time: context.now },
      };
    case 'block':
      return { status: 'blocked' };
    case 'unblock':
      return { status: previousStatus, rejections: 0 };
    case 'reopen':
      return { status: 'in-progress', ...UNDONE, target: context.target };
    case 'cancel':
      return { status: 'cancelled', isJoined: undefined, joinedAs: undefined };
    case 'take': {
      const from = task.status === 'blocked' ? previousStatus : task.status;
      return { status: 'in-progress', ...UNSUBMITTED, target, taken: { from, folder: committed?.folder } };
    }
    case 'release':
      // A task that had not started has no agent to go back to, so it starts as any other.
      return {
        status: UNDER_WAY.includes(task.taken?.from ?? 'todo') ? 'in-progress' : 'todo',
        rejections: 0,
      };
    case 'retry':
      if (FINISHED.includes(task.status)) return { status: 'todo', rejections: 0, ...UNDONE };
      return task.status === 'blocked' ? { status: previousStatus, rejections: 0 } : {};
  }
}
