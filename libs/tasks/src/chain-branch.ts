import type { TaskStatus } from '#contracts';
import { branchOfChain } from '#contracts/branch-names';
import type { ChainBranch, Task } from './api/views.js';
import { subjectOf, tasksOf } from './board.js';
import type { Board, Join, TaskEntry } from './board.js';

/**
 * Work that cannot land yet collects on its chain's branch: tests that are meant to fail, or every task with
 * `landing.per: chain`. A task that has joined the branch stays `landing`, and the rest of its chain builds on it.
 */

const OPEN: TaskStatus[] = ['todo', 'in-progress', 'in-review', 'landing', 'blocked'];

/** A chain's `metadata.branch` is its target, so that name is not for the branch on which its work collects. */
export function nameOfChainBranch(id: string): string {
  return branchOfChain({ id, metadata: {} });
}

/** None while nothing is waiting on the branch. */
export function chainBranchOf(board: Board): ChainBranch | undefined {
  const { chain, joins, dropped } = board;
  const last = joins.at(-1);
  if (!chain || !last) return undefined;
  const { commit, isFailing = false } = last;
  const tasks = tasksIn(board, joins).map(({ task }) => subjectOf(task));
  return { name: nameOfChainBranch(chain.id), commit, isFailing, tasks, dropped: [...dropped] };
}

export function isOnChainBranch({ status, isJoined }: Pick<Task, 'status' | 'isJoined'>): boolean {
  return status === 'landing' && isJoined === true;
}

/** The branch as a task left it: what lands when that task does. Its own entry is the last of `tasks`. */
export function branchUpTo(board: Board, taskId: string): { commit: string; tasks: TaskEntry[] } | undefined {
  const joins = board.joins.slice(0, board.joins.findLastIndex((join) => join.taskId === taskId) + 1);
  const last = joins.at(-1);
  return last && { commit: last.commit, tasks: tasksIn(board, joins) };
}

/** The tasks that have yet to join. The backlog holds up only a branch that fails, which it may be there to mend. */
export function awaitedTasks(board: Board): Task[] {
  const open = tasksOf(board).filter((task) => OPEN.includes(task.status) && !isOnChainBranch(task));
  const isFailing = board.joins.at(-1)?.isFailing;
  return open.length === 0 && isFailing ? tasksOf(board).filter(({ status }) => status === 'backlog') : open;
}

/**
 * The task that takes the branch through the target's queue now, and that goes back if it fails there. At the chain's end
 * that is the last to join. Before it, and only with `per: task`, it is the last with which the branch passed.
 */
export function taskToLandBranch(board: Board, per: 'task' | 'chain' = 'task'): TaskEntry | undefined {
  const { joins } = board;
  const tasks = tasksIn(board, joins);
  if (tasks.length === 0 || !tasks.every(({ task }) => isOnChainBranch(task))) return undefined;
  if (awaitedTasks(board).length === 0) return tasks.at(-1);
  if (per === 'chain') return undefined;
  return lastWholeJoin(board, ({ isFailing }) => !isFailing);
}

/** The last task whose work the branch held in full when it was at `commit`. */
export function taskOfBranchAt(board: Board, commit: string | undefined): TaskEntry | undefined {
  const end = board.joins.findLastIndex((join) => join.commit === commit);
  return lastWholeJoin(board, (_, index) => index <= end);
}

/** A task that was sent back has joined twice, and must not land without its rework. */
function lastWholeJoin(
  { joins, tasks }: Board,
  isWanted: (join: Join, index: number) => boolean,
): TaskEntry | undefined {
  const hasAllRework = (end: number): boolean =>
    !joins.slice(end).some(({ taskId }) => joins.findIndex((join) => join.taskId === taskId) < end);
  const found = joins.findLast((join, index) => isWanted(join, index) && hasAllRework(index + 1));
  return found && tasks.get(found.taskId);
}

/**
 * The commits of a task on the branch that the queue will not send back, and that so needs its checkout no longer. A long
 * chain would otherwise hold a checkout for each of its tasks.
 */
export function settledJoinOf(
  board: Board,
  taskId: string,
  per?: 'task' | 'chain',
): { approved: string; commit: string } | undefined {
  const entry = board.tasks.get(taskId);
  if (!entry || !isOnChainBranch(entry.task)) return undefined;
  if (board.joins.at(-1)?.taskId === taskId || taskToLandBranch(board, per) === entry) return undefined;
  const [approved, commit] = [entry.task.commitHash, entry.task.joinedAs?.at(-1)];
  return approved === undefined || commit === undefined ? undefined : { approved, commit };
}

/** The lock of the task that lands a branch holds for every task on it. */
export function isBeingMerged(board: Board, { task, isLocked = false }: TaskEntry): boolean {
  if (isLocked || !board.joins.some(({ taskId }) => taskId === task.id)) return isLocked;
  return tasksIn(board, board.joins).some((entry) => entry.isLocked && entry.task.isJoined);
}

/** Cancelled work must not land, so the branch goes back to before it. The tasks after it join again, with their own work. */
export function tasksToJoinAgain(board: Board, cancelledId: string): Task[] {
  const first = board.joins.findIndex(({ taskId }) => taskId === cancelledId);
  if (first < 0) return [];
  const dropped = board.joins.slice(first);
  return tasksIn(board, dropped)
    .filter(({ task }) => task.id !== cancelledId)
    .map(({ task }) => {
      const kept = task.joinedAs?.filter((own) => !dropped.some(({ commit }) => commit === own));
      return { ...task, isJoined: undefined, joinedAs: kept?.length ? kept : undefined };
    });
}

/** In the order in which each last joined. */
function tasksIn(board: Board, joins: readonly Join[]): TaskEntry[] {
  const ids = new Set(joins.map(({ taskId }) => taskId).reverse());
  return [...ids].reverse().flatMap((id) => board.tasks.get(id) ?? []);
}
