import { HooklineError, TASK_EVENTS, TASK_VERBS, taskSubject } from '#contracts';
import type { AttachedHooks, JsonObject, Task, TaskStatus, TaskVerb } from '#contracts';
import { chainStatus, EMPTY_BOARD, findTask, foldBoard } from './board.js';
import type { Board, ChainFact, Transition, TaskData, TaskFact } from './board.js';
import { addChain, chainData, chainFact, refuseIfComplete } from './chain-decisions.js';

export interface NewTask<Hooks = AttachedHooks> {
  id: string;
  chainId?: string;
  title?: string;
  body?: string;
  file?: string;
  metadata?: JsonObject;
  /** Only an import may give a status other than `backlog` or `todo`. */
  status?: TaskStatus;
  hooks?: Hooks;
}

/** What a transition depends on beside its own board. */
export interface TransitionContext {
  now: string;
  rejectionLimit: number;
  /** The chains that this one depends on, and that are not complete. */
  waitsFor: string[];
}

const TRANSITIONS: Record<TaskVerb, { from: TaskStatus[]; to: TaskStatus | 'previous' }> = {
  ready: { from: ['backlog'], to: 'todo' },
  start: { from: ['todo'], to: 'in-progress' },
  submit: { from: ['in-progress'], to: 'in-review' },
  approve: { from: ['in-review'], to: 'done' },
  reject: { from: ['in-review'], to: 'in-progress' },
  block: { from: ['backlog', 'todo', 'in-progress', 'in-review'], to: 'blocked' },
  unblock: { from: ['blocked'], to: 'previous' },
  reopen: { from: ['done'], to: 'in-progress' },
};

export function allowedVerbs(status: TaskStatus): TaskVerb[] {
  return TASK_VERBS.filter((verb) => TRANSITIONS[verb].from.includes(status));
}

/** Naming a chain that does not exist yet creates it, in `workflowId` if one is given. */
export function addTask(
  board: Board,
  input: NewTask & { workflowId?: string; requestId?: string; imported?: true },
  now: string,
): (TaskFact | ChainFact)[] {
  const { id, chainId, title = id, body = '', file, metadata = {}, status = 'todo', hooks } = input;
  const { workflowId, requestId, imported } = input;
  const subject = taskSubject(id, chainId);
  if (board.tasks.has(id)) throw new HooklineError('already-exists', `task ${subject} already exists`);
  if (id === 'next')
    throw new HooklineError('invalid-request', `"next" names a chain's next task; choose another id`);
  if (!imported) refuseIfComplete(board);

  const creation =
    chainId === undefined || board.chain
      ? []
      : addChain(EMPTY_BOARD, { id: chainId, workflowId, requestId, imported }, now);
  const task: Task = {
    id,
    chainId,
    title,
    body,
    file,
    metadata,
    status,
    rejections: 0,
    createdAt: now,
    updatedAt: now,
  };
  const data = {
    ...taskData(creation.length > 0 ? foldBoard(creation) : board, task),
    attached: hooks,
    imported,
  };
  return [...creation, { type: 'task:created', subject, data }];
}

export function transitionTask(
  board: Board,
  { subject, verb, reason, sessionId }: Extract<Transition, { of: 'task' }> & { sessionId?: string },
  { now, rejectionLimit, waitsFor }: TransitionContext,
): (TaskFact | ChainFact)[] {
  const entry = findTask(board, subject);
  const previousStatus = entry.task.status;
  const refuse = (cause: string, details: object): HooklineError =>
    new HooklineError('transition-refused', `cannot ${verb} task ${subject}: ${cause}`, {
      taskStatus: previousStatus,
      ...details,
    });
  const { from, to } = TRANSITIONS[verb];
  if (!from.includes(previousStatus)) {
    const allowed = allowedVerbs(previousStatus);
    throw refuse(`it is ${previousStatus}; allowed now: ${allowed.join(', ')}`, { allowed });
  }
  if (verb === 'start' && waitsFor.length > 0) {
    throw refuse(`its chain waits for ${waitsFor.join(', ')}, and will then start by itself`, { waitsFor });
  }

  const task: Task = {
    ...entry.task,
    status: to === 'previous' ? (entry.previousStatus ?? 'todo') : to,
    reason,
    lastRejection: verb === 'reject' ? reason : entry.task.lastRejection,
    rejections:
      verb === 'unblock' || verb === 'approve' ? 0 : entry.task.rejections + Number(verb === 'reject'),
    updatedAt: now,
  };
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

  const firstCompletion = (verb === 'approve' && !entry.everCompleted) || undefined;
  const data: TaskData = { ...taskData(board, task), previousStatus, reason, sessionId, firstCompletion };
  const hook = entry.hooks[TASK_EVENTS[verb]];
  const facts: (TaskFact | ChainFact)[] = [
    { type: TASK_EVENTS[verb], subject, data: { ...data, hooks: hook && [hook] } },
  ];
  if (verb === 'approve') facts.push({ type: 'task:completed', subject, data });
  if (data.chain && verb === 'start' && !board.started)
    facts.push(chainFact(board, 'chain:started', data.chain));
  if (data.chain?.status === 'done') facts.push(chainFact(board, 'chain:completed', data.chain));
  return facts;
}

function taskData(board: Board, task: Task): TaskData {
  if (!board.chain) return { taskId: task.id, task };
  const statuses = new Set([task.status]);
  for (const { task: other } of board.tasks.values()) if (other.id !== task.id) statuses.add(other.status);
  const status = chainStatus([...statuses]);
  return { taskId: task.id, task, ...chainData({ ...board.chain, status, review: undefined }) };
}
