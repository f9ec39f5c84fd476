import { HooklineError } from '#contracts';
import { findTask } from './board.js';
import type { Board, TaskTransition } from './board.js';

/** What an agent may do to the plan. A task that a person asked for must not leave it on an agent's word. */

export interface Agent {
  name: string;
  task?: string;
}

/** An agent that cancels its own task is giving up, which blocks the task. */
export function transitionByAgent(board: Board, move: TaskTransition, agent: Agent): TaskTransition {
  const { subject, verb, reason } = move;
  if (verb === 'cancel' && subject === agent.task)
    return {
      ...move,
      verb: 'block',
      reason: `its agent gave up${reason ? `: ${reason}` : ', and gave no reason'}`,
    };
  const { status } = findTask(board, subject).task;
  if (verb === 'cancel' || status === 'cancelled' || status === 'reverted')
    requireAddedBy(board, subject, agent, verb);
  return move;
}

export function refuseUnlessPerson(board: Board, { subject, verb }: TaskTransition): void {
  const isTaken = findTask(board, subject).task.taken !== undefined;
  if (isTaken || verb === 'take')
    throw new HooklineError(
      'forbidden',
      `cannot ${verb} task ${subject}: ${isTaken ? 'a person has taken it' : 'only a person can'}`,
    );
}

export function requireAddedBy(board: Board, subject: string, agent: Agent, verb: string): void {
  if (findTask(board, subject).addedByAgent === agent.name) return;
  throw new HooklineError(
    'forbidden',
    `cannot ${verb} task ${subject}: an agent may ${verb} only the tasks that it added; ask a person, or block your own task with the reason`,
  );
}
