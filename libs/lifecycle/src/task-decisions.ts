import { HooklineError, parseTaskName, TASK_EVENTS, TASK_VERBS, taskSubject } from '#contracts';
import type { Chain, JsonObject, Task, TaskStatus, TaskVerb } from '#contracts';
import { chainStatus, EMPTY_BOARD, evolveBoard, findTask, nextTask, tasksOf } from './board.js';
import type { Board, BoardFact, ChainData, ChainFact, TaskData } from './board.js';

export interface NewChain {
  id: string;
  title?: string;
  requestId?: string;
  metadata?: JsonObject;
}

export interface NewTask {
  id: string;
  chainId?: string;
  title?: string;
  body?: string;
  file?: string;
  metadata?: JsonObject;
  status?: 'backlog' | 'todo';
}

export interface Transition {
  /** `CHAIN/id` or a bare id. The id `next` means the chain's next task. */
  name: string;
  verb: TaskVerb;
  reason?: string;
}

const MOVES: Record<TaskVerb, { from: TaskStatus[]; to: TaskStatus | 'previous' }> = {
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
  return TASK_VERBS.filter((verb) => MOVES[verb].from.includes(status));
}

export function addChain(board: Board, input: NewChain, now: string): BoardFact[] {
  const { id, title = id, requestId, metadata = {} } = input;
  if (board.chain) throw new HooklineError('already-exists', `chain ${id} already exists`);
  return [chainFact('chain:created', { id, title, requestId, metadata, status: 'backlog', createdAt: now })];
}

/** Naming a chain that does not exist yet creates it. */
export function addTask(board: Board, input: NewTask, now: string): BoardFact[] {
  const { id, chainId, title = id, body = '', file, metadata = {}, status = 'todo' } = input;
  const subject = taskSubject(id, chainId);
  if (board.tasks.has(id)) throw new HooklineError('already-exists', `task ${subject} already exists`);
  if (id === 'next')
    throw new HooklineError('invalid-request', `"next" names a chain's next task; choose another id`);

  const creation = chainId === undefined || board.chain ? [] : addChain(EMPTY_BOARD, { id: chainId }, now);
  const task: Task = { id, chainId, title, body, file, metadata, status, createdAt: now, updatedAt: now };
  return [
    ...creation,
    { type: 'task:created', subject, data: taskData(creation.reduce(evolveBoard, board), task) },
  ];
}

export function transitionTask(board: Board, { name, verb, reason }: Transition, now: string): BoardFact[] {
  const meansNext = board.chain !== undefined && parseTaskName(name).taskId === 'next';
  const named = meansNext ? nextTask(board)?.id : name;
  if (named === undefined) return [];

  const entry = findTask(board, named);
  const subject = taskSubject(entry.task.id, entry.task.chainId);
  const previousStatus = entry.task.status;
  const { from, to } = MOVES[verb];
  if (!from.includes(previousStatus)) {
    const allowed = allowedVerbs(previousStatus);
    throw new HooklineError(
      'transition-refused',
      `cannot ${verb} task ${subject}: it is ${previousStatus}; allowed now: ${allowed.join(', ')}`,
      { taskStatus: previousStatus, allowed },
    );
  }

  const status = to === 'previous' ? (entry.previousStatus ?? 'todo') : to;
  const lastRejection = verb === 'reject' ? reason : entry.task.lastRejection;
  const data: TaskData = {
    ...taskData(board, { ...entry.task, status, reason, lastRejection, updatedAt: now }),
    previousStatus,
    reason,
    firstCompletion: (verb === 'approve' && !entry.everCompleted) || undefined,
  };

  const facts: BoardFact[] = [{ type: TASK_EVENTS[verb], subject, data }];
  if (verb === 'approve') facts.push({ type: 'task:completed', subject, data });
  if (data.chain && verb === 'start' && !board.started) facts.push(chainFact('chain:started', data.chain));
  if (data.chain?.status === 'done') facts.push(chainFact('chain:completed', data.chain));
  return facts;
}

function taskData(board: Board, task: Task): TaskData {
  if (!board.chain) return { taskId: task.id, task };
  const others = tasksOf(board).filter(({ id }) => id !== task.id);
  const status = chainStatus([...others, task].map((each) => each.status));
  return { taskId: task.id, task, ...chainData({ ...board.chain, status }) };
}

function chainData(chain: Chain): ChainData {
  return { chainId: chain.id, requestId: chain.requestId, chain };
}

function chainFact(type: ChainFact['type'], chain: Chain): ChainFact {
  return { type, subject: chain.id, data: chainData(chain) };
}
