import { HooklineError, parseTaskName, suggestion } from '#contracts';
import type { Chain, Fact, Task, TASK_EVENTS, TaskStatus, TaskVerb } from '#contracts';

/** A chain with its tasks, or one task that has no chain. A board is one stream, so its changes have one order. */
export interface Board {
  chain?: Chain;
  /** In the order in which they were added. */
  tasks: ReadonlyMap<string, Entry>;
  /** Whether `chain:started` has happened. */
  started: boolean;
}

interface Entry {
  task: Task;
  /** The status that `unblock` restores. */
  previousStatus?: TaskStatus;
  everCompleted: boolean;
}

export type ChainData = { chainId: string; requestId?: string; chain: Chain };

/** Carries the task as it stood, so a hook or listener needs nothing but the event. */
export type TaskData = Partial<ChainData> & {
  taskId: string;
  task: Task;
  previousStatus?: TaskStatus;
  reason?: string;
  /** Real progress, which restarts the count of repeats in a line of causes. */
  firstCompletion?: true;
};

export type TaskFact = Fact<'task:created' | 'task:completed' | (typeof TASK_EVENTS)[TaskVerb], TaskData>;
export type ChainFact = Fact<'chain:created' | 'chain:started' | 'chain:completed', ChainData>;
export type BoardFact = TaskFact | ChainFact;

export const EMPTY_BOARD: Board = { tasks: new Map(), started: false };

export function isTaskFact(fact: BoardFact): fact is TaskFact {
  return fact.type.startsWith('task:');
}

export function evolveBoard(board: Board, fact: BoardFact): Board {
  const { chain } = fact.data;
  if (!isTaskFact(fact)) return { ...board, chain, started: board.started || fact.type === 'chain:started' };

  const { task, previousStatus } = fact.data;
  const everCompleted = task.status === 'done' || (board.tasks.get(task.id)?.everCompleted ?? false);
  return {
    ...board,
    chain,
    tasks: new Map(board.tasks).set(task.id, { task, previousStatus, everCompleted }),
  };
}

export function foldBoard(history: BoardFact[]): Board {
  return history.reduce(evolveBoard, EMPTY_BOARD);
}

export function tasksOf(board: Board): Task[] {
  return [...board.tasks.values()].map(({ task }) => task);
}

export function findTask(board: Board, name: string): Entry {
  const { taskId } = parseTaskName(name);
  const entry = board.tasks.get(taskId);
  if (!entry)
    throw new HooklineError(
      'not-found',
      `there is no task ${name}${suggestion(taskId, [...board.tasks.keys()])}`,
    );
  return entry;
}

export function nextTask(board: Board): Task | undefined {
  return tasksOf(board).find(({ status }) => status === 'todo');
}

export function chainStatus(statuses: TaskStatus[]): TaskStatus {
  const active = (['blocked', 'in-progress', 'in-review'] as const).find((status) =>
    statuses.includes(status),
  );
  if (active) return active;
  if (statuses.length > 0 && statuses.every((status) => status === 'done')) return 'done';
  return statuses.includes('todo') ? 'todo' : 'backlog';
}
