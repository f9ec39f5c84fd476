import type { WorkflowStatus } from '#contracts';
import type { Task } from './api/views.js';
import type { Board } from './board.js';
import { openDependencies, openPredecessor } from './dependencies.js';
import type { Dependency, OtherTasks } from './dependencies.js';
import type { IndexedTask } from './plan-index.js';

export interface StartContext {
  waitsFor: string[];
  /** A chain of `waitsFor` whose tasks are all cancelled, so that it cannot complete. */
  cancelledChain?: string;
  others: OtherTasks;
  workflowStatus?: WorkflowStatus;
  reverted?: IndexedTask;
}

/** `subject` names the task, chain or workflow that must change before the task's turn can come. */
export type StartObstacle = { subject: string } & (
  | { kind: 'dependency'; dependencies: Dependency[] }
  | { kind: 'reverted'; task: IndexedTask }
  | { kind: 'chain'; chains: string[]; cancelled?: string }
  | { kind: 'workflow'; status?: WorkflowStatus }
);

const HALTED: (WorkflowStatus | undefined)[] = ['paused', 'cancelled', 'discarded'];

export function startObstacle(
  board: Board,
  task: Task,
  { waitsFor, cancelledChain, others, workflowStatus, reverted }: StartContext,
): StartObstacle | undefined {
  const predecessor = openPredecessor(board, task);
  const dependencies = predecessor ? [predecessor] : openDependencies(board, task, others);
  // Of the tasks behind reverted work, only those that would be next name it.
  if (reverted && dependencies.every(({ status }) => status === 'reverted'))
    return { kind: 'reverted', subject: reverted.subject, task: reverted };
  const [chain] = waitsFor;
  if (chain !== undefined)
    return { kind: 'chain', subject: chain, chains: waitsFor, cancelled: cancelledChain };
  if (dependencies[0]) return { kind: 'dependency', subject: dependencies[0].subject, dependencies };
  const workflowId = board.chain?.workflowId;
  return workflowId !== undefined && (!board.started || HALTED.includes(workflowStatus))
    ? { kind: 'workflow', subject: workflowId, status: workflowStatus }
    : undefined;
}
