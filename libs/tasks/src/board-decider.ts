import { HooklineError, isRunRequest, PAUSED } from '#contracts';
import type { RunRequest } from '#contracts';
import type { Decider, Decision, ExecutionState, StreamEvent } from '#engine';
import { EMPTY_BOARD, findTask, foldBoard, isTaskFact } from './board.js';
import type { Board, BoardFact, GuardedTransition, Transition } from './board.js';
import { addChain } from './chain-decisions.js';
import { requestTransition, settleTransition } from './guards.js';
import type { GuardContext } from './guards.js';
import { addTasks, editTask } from './task-changes.js';
import type { TaskToAdd } from './task-changes.js';

export type GuardRequest = StreamEvent<RunRequest<{ guarding: GuardedTransition }>>;

export interface BoardState {
  board: Board;
  version: number;
  requests: ReadonlyMap<string, GuardRequest>;
  /** The length of the board's tasks as JSON, which stands for their size in memory. */
  taskBytes: number;
}

type TransitionCommand = {
  do: 'request';
  move: Transition;
  asker: Pick<GuardedTransition, 'sessionId' | 'automatic' | 'byPerson'>;
  causationId?: string;
  isPaused: boolean;
  context: GuardContext;
};

export type BoardCommand =
  | { do: 'add-tasks'; tasks: readonly TaskToAdd[] }
  | { do: 'add-chain'; chain: Parameters<typeof addChain>[1] }
  | { do: 'edit'; subject: string; edit: Parameters<typeof editTask>[2] }
  | { do: 'lock' | 'unlock'; subject: string }
  | TransitionCommand
  | {
      do: 'settle';
      subject: string;
      number: number;
      executions: (ExecutionState | undefined)[];
      context: GuardContext;
    }
  | { do: 'withdraw'; request: GuardRequest; reason: string };

/** A transition that joins one which is waiting for its guards is answered with that one's request. */
export const BOARD: Decider<BoardState, BoardCommand, BoardFact, GuardRequest> = {
  initialState: { board: EMPTY_BOARD, version: 0, requests: new Map(), taskBytes: 0 },
  evolve,
  decide,
  sizeOf: ({ board, taskBytes }) => taskBytes + jsonLength([board.chain, board.hooks]),
};

function decide(state: BoardState, command: BoardCommand, now: string): Decision<BoardFact, GuardRequest> {
  const { board } = state;
  switch (command.do) {
    case 'add-tasks':
      return addTasks(board, command.tasks, now);
    case 'add-chain':
      return addChain(board, command.chain, now);
    case 'edit':
      return editTask(board, command.subject, command.edit, now);
    case 'lock':
    case 'unlock': {
      const { subject } = command;
      // A task whose landing is with its guards stays locked, as it is on its target already.
      if (command.do === 'unlock' && board.pending.has(subject)) return [];
      return [{ type: `@task:${command.do}ed`, subject, data: { taskId: findTask(board, subject).task.id } }];
    }
    case 'request':
      return requestOrJoin(state, command);
    case 'settle': {
      const pending = board.pending.get(command.subject);
      return pending?.number === command.number
        ? settleTransition(board, pending, command.executions, command.context)
        : [];
    }
    case 'withdraw': {
      const { number, guarding } = command.request.data;
      const { subject } = guarding.move;
      if (board.pending.get(subject)?.number !== number) return [];
      return [
        {
          type: 'hook:refused',
          subject: command.request.subject,
          data: { ...guarding, reason: command.reason, guards: [] },
        },
      ];
    }
  }
}

function requestOrJoin(
  { board, requests }: BoardState,
  { move, asker, causationId, isPaused, context }: TransitionCommand,
): Decision<BoardFact, GuardRequest> {
  const waiting = requests.get(move.subject);
  // Joining the request that waits for it would leave a guard waiting for itself.
  if (waiting && waiting.id === causationId)
    throw new HooklineError(
      'conflict',
      `a guard cannot move ${move.subject}, whose transition is waiting for it`,
    );
  if (move.verb === 'start' && isPaused && asker.sessionId !== undefined)
    throw new HooklineError('transition-refused', `cannot start task ${move.subject}: ${PAUSED}`);
  return { facts: requestTransition(board, move, asker, context), answer: waiting };
}

function evolve(before: BoardState, events: StreamEvent<BoardFact>[]): BoardState {
  const board = foldBoard(events, before.board);
  const requests = new Map(before.requests);
  const changed = new Set<string>();
  for (const event of events) {
    if (isTaskFact(event)) changed.add(event.data.task.id);
    if (isRunRequest(event)) requests.set(event.data.guarding.move.subject, event);
  }
  for (const subject of requests.keys()) if (!board.pending.has(subject)) requests.delete(subject);

  let { taskBytes } = before;
  for (const id of changed)
    taskBytes += jsonLength(board.tasks.get(id)) - jsonLength(before.board.tasks.get(id));
  return { board, requests, taskBytes, version: before.version + events.length };
}

function jsonLength(value: object | undefined): number {
  return value ? JSON.stringify(value).length : 0;
}
