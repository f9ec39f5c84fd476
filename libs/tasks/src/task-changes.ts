import { HooklineError } from '#contracts';
import type { AttachedHooks, Cause, JsonObject, TaskStatus } from '#contracts';
import type { Chain, Task } from './api/views.js';
import { chainStatus, EMPTY_BOARD, findTask, subjectOf, tasksOf } from './board.js';
import type { Board, ChainFact, TaskData, TaskFact } from './board.js';
import { addChain, chainData, refuseIfComplete } from './chain-decisions.js';

/** Adding a task and editing it. Neither is a transition, so neither has guards. */

export interface TaskEdit {
  title?: string;
  body?: string;
  metadata?: JsonObject;
  dependsOn?: string[];
  priority?: number;
  testsFirst?: boolean;
}

export interface NewTask<Hooks = AttachedHooks> extends TaskEdit {
  id: string;
  chainId?: string;
  file?: string;
  /** Only an import, an issue or a revert may give a status other than `backlog` or `todo`. */
  status?: TaskStatus;
  reason?: string;
  reverts?: Task['reverts'];
  hooks?: Hooks;
}

export type TaskToAdd = NewTask & {
  workflowId?: string;
  requestId?: string;
  imported?: true;
  addedBy?: Cause;
  addedByAgent?: string;
};

/** Naming a chain that does not exist yet creates it, in `workflowId` if one is given. */
export function addTasks(board: Board, inputs: readonly TaskToAdd[], now: string): (TaskFact | ChainFact)[] {
  const [first] = inputs;
  if (!first) return [];
  const { chainId, workflowId, requestId, imported } = first;
  const creation =
    chainId === undefined || board.chain
      ? []
      : addChain(EMPTY_BOARD, { id: chainId, workflowId, requestId, imported }, now);
  const chain = board.chain ?? creation[0]?.data.chain;
  const ids = new Set(board.tasks.keys());
  const statuses = new Set(tasksOf(board).map(({ status }) => status));

  const created = inputs.map(({ hooks, addedBy, addedByAgent, ...input }): TaskFact => {
    const task = newTask(input, now);
    const subject = subjectOf(task);
    if (ids.has(task.id)) throw new HooklineError('already-exists', `task ${subject} already exists`);
    ids.add(task.id);
    statuses.add(task.status);
    const data = { ...dataOf(task, chain, statuses), attached: hooks, imported, addedBy, addedByAgent };
    return { type: 'task:created', subject, data };
  });
  if (!imported) refuseIfComplete(board);
  return [...creation, ...created];
}

function newTask(input: NewTask, now: string): Task {
  const { id, chainId, title = id, body = '', file, metadata = {}, status = 'todo' } = input;
  const { dependsOn, priority = 0, reason, testsFirst, reverts } = input;
  requireChainForTests(input);
  if (id === 'next')
    throw new HooklineError('invalid-request', `"next" names a chain's next task; choose another id`);
  return {
    ...{ id, chainId, title, body, file, metadata, status, reason, dependsOn, priority, testsFirst, reverts },
    rejections: 0,
    createdAt: now,
    updatedAt: now,
  };
}

function requireChainForTests({
  id,
  chainId,
  testsFirst,
}: Pick<Task, 'id' | 'chainId' | 'testsFirst'>): void {
  if (testsFirst && chainId === undefined)
    throw new HooklineError(
      'invalid-request',
      `task ${id} cannot be tests-first, as it has no chain whose later tasks would pass its tests; name it CHAIN/${id}`,
    );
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
  requireChainForTests(task);
  const data = { taskId: task.id, task, ...(board.chain && chainData(board.chain)) };
  return [{ type: 'task:edited', subject: subjectOf(task), data }];
}

export function taskData(board: Board, task: Task): TaskData {
  const statuses = new Set([task.status]);
  for (const { task: other } of board.tasks.values()) if (other.id !== task.id) statuses.add(other.status);
  return dataOf(task, board.chain, statuses);
}

function dataOf(task: Task, chain: Chain | undefined, statuses: Set<TaskStatus>): TaskData {
  const own = { taskId: task.id, task, commitHash: task.commitHash };
  if (!chain) return own;
  return { ...own, ...chainData({ ...chain, status: chainStatus([...statuses]), review: undefined }) };
}
