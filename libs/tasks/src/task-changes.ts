import { HooklineError, taskSubject } from '#contracts';
import type { AttachedHooks, Cause, JsonObject, TaskStatus } from '#contracts';
import type { Task } from './api/views.js';
import { chainStatus, EMPTY_BOARD, findTask, foldBoard, subjectOf } from './board.js';
import type { Board, ChainFact, TaskData, TaskFact } from './board.js';
import { addChain, chainData, refuseIfComplete } from './chain-decisions.js';

/** Adding a task and editing it. Neither is a transition, so neither has guards. */

export interface TaskEdit {
  title?: string;
  body?: string;
  metadata?: JsonObject;
  dependsOn?: string[];
  priority?: number;
}

export interface NewTask<Hooks = AttachedHooks> extends TaskEdit {
  id: string;
  chainId?: string;
  file?: string;
  /** Only an import or an issue may give a status other than `backlog` or `todo`. */
  status?: TaskStatus;
  reason?: string;
  hooks?: Hooks;
}

/** Naming a chain that does not exist yet creates it, in `workflowId` if one is given. */
export function addTask(
  board: Board,
  input: NewTask & {
    workflowId?: string;
    requestId?: string;
    imported?: true;
    addedBy?: Cause;
    addedByAgent?: string;
  },
  now: string,
): (TaskFact | ChainFact)[] {
  const { id, chainId, title = id, body = '', file, metadata = {}, status = 'todo', hooks } = input;
  const { dependsOn, priority = 0, reason, workflowId, requestId, imported, addedBy, addedByAgent } = input;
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
    ...{ id, chainId, title, body, file, metadata, status, reason, dependsOn, priority },
    rejections: 0,
    createdAt: now,
    updatedAt: now,
  };
  const data = {
    ...taskData(creation.length > 0 ? foldBoard(creation) : board, task),
    attached: hooks,
    imported,
    addedBy,
    addedByAgent,
  };
  return [...creation, { type: 'task:created', subject, data }];
}

/** Each field that is given replaces the task's own. An edit that changes nothing has no event. */
export function editTask(
  board: Board,
  name: string,
  edit: TaskEdit | Pick<Task, 'commitHash'>,
  now: string,
): TaskFact[] {
  const { task: before } = findTask(board, name);
  const changes = (Object.entries(edit) as [keyof TaskEdit, unknown][]).filter(
    ([key, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(before[key]),
  );
  if (changes.length === 0) return [];
  const task: Task = { ...before, ...Object.fromEntries(changes), updatedAt: now };
  const data = { taskId: task.id, task, ...(board.chain && chainData(board.chain)) };
  return [{ type: 'task:edited', subject: subjectOf(task), data }];
}

export function taskData(board: Board, task: Task): TaskData {
  const own = { taskId: task.id, task, commitHash: task.commitHash };
  if (!board.chain) return own;
  const statuses = new Set([task.status]);
  for (const { task: other } of board.tasks.values()) if (other.id !== task.id) statuses.add(other.status);
  return { ...own, ...chainData({ ...board.chain, status: chainStatus([...statuses]), review: undefined }) };
}
