import { CHAIN_VERBS } from '#contracts';
import type { ChainVerb, TaskVerb } from '#contracts';
import { isAccepted, requireVersion } from '#engine';
import { findChain, findTask, subjectOf } from './board.js';
import type { Board } from './board.js';
import { startOfNextTask, reviewChain } from './chain-decisions.js';
import { allowedVerbs, transitionRefusal } from './task-decisions.js';
import type { TransitionContext } from './task-decisions.js';

type StartFacts = Pick<TransitionContext, 'waitsFor' | 'others'>;

/** Assumes that guards pass. A task takes no transition while another waits for its guards. */
export function allowedForTask(board: Board, subject: string, start: StartFacts): TaskVerb[] {
  if (board.pending.has(subject)) return [];
  const entry = findTask(board, subject);
  return allowedVerbs(entry.task).filter((verb) => !transitionRefusal(board, entry, { verb }, start));
}

export function allowedForChain(board: Board, id: string, start: StartFacts): ChainVerb[] {
  return CHAIN_VERBS.filter((verb) => {
    if (verb !== 'start')
      return (
        !board.pending.has(id) && isAccepted(() => reviewChain(board, { of: 'chain', subject: id, verb }))
      );
    const first = (): string => startOfNextTask(board, id, undefined, start.others).subject;
    return isAccepted(first) && allowedForTask(board, first(), start).includes('start');
  });
}

export function requireTaskVersion(board: Board, name: string, expected: number | undefined): void {
  const { task, version } = findTask(board, name);
  requireVersion(expected, { what: `task ${subjectOf(task)}`, version, now: task.status });
}

export function requireChainVersion(board: Board, id: string, expected: number | undefined): void {
  const { status, review } = findChain(board, id);
  requireVersion(expected, { what: `chain ${id}`, version: board.version, now: review ?? status });
}
