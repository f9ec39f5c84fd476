import { parseTaskName } from '#contracts';
import type { TaskStatus } from '#contracts';
import type { Task } from './api/views.js';
import { subjectOf, tasksOf } from './board.js';
import type { Board } from './board.js';
import { isOnChainBranch } from './chain-branch.js';

/** The statuses of tasks on other boards, by subject. */
export type OtherTasks = ReadonlyMap<string, TaskStatus>;

export interface Dependency {
  subject: string;
  status: TaskStatus;
}

export function taskOn(board: Board, subject: string): Task | undefined {
  const { taskId, chainId } = parseTaskName(subject);
  return chainId === board.chain?.id ? board.tasks.get(taskId)?.task : undefined;
}

export function openDependencies(board: Board, { dependsOn = [] }: Task, others?: OtherTasks): Dependency[] {
  return dependsOn
    .map((subject) => ({ subject, status: taskOn(board, subject)?.status ?? others?.get(subject) ?? 'todo' }))
    .filter((dependency) => !isMet(board, dependency));
}

/** Only a task of the same chain starts from that chain's branch. */
function isMet(board: Board, { subject, status }: Dependency): boolean {
  const own = taskOn(board, subject);
  return status === 'done' || (own !== undefined && isOnChainBranch(own));
}

/** The task before this one in its chain, which it follows unless it declares its dependencies. */
export function predecessorOf(board: Board, task: Task): Dependency | undefined {
  if (task.dependsOn) return undefined;
  let entry = board.tasks.get(task.id);
  do entry = entry?.follows === undefined ? undefined : board.tasks.get(entry.follows);
  while (entry?.task.status === 'cancelled');
  return entry && { subject: subjectOf(entry.task), status: entry.task.status };
}

export function openPredecessor(board: Board, task: Task): Dependency | undefined {
  const predecessor = predecessorOf(board, task);
  return predecessor && !isMet(board, predecessor) ? predecessor : undefined;
}

/**
 * The `todo` task that a chain starts next: of those whose declared dependencies are done, the one with the highest
 * priority, and then the first. A task that declares nothing never overtakes an earlier one.
 */
export function nextTask(board: Board, others?: OtherTasks): Task | undefined {
  let next: Task | undefined;
  for (const task of tasksOf(board)) {
    if (task.status !== 'todo' || openDependencies(board, task, others).length > 0) continue;
    if (!next || (task.dependsOn && task.priority > next.priority)) next = task;
  }
  return next;
}

export function describeDependencies(dependencies: Dependency[]): string {
  return dependencies.map(({ subject, status }) => `${subject} (${status})`).join(', ');
}
