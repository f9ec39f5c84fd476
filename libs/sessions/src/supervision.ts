import { isRunRequest, isUnfinished, roleOf } from '#contracts';
import type { Config, HooklineEvent, RunRequest } from '#contracts';
import { isTaskFact } from '#tasks';
import type { BoardFact, TaskFact } from '#tasks';
import type { Task } from '#tasks/api';
import { lostWorkersInARow } from './retry.js';
import type { SessionEnd, SessionFact } from './session-facts.js';
import { describeMove, whyCannotMove, interruptionOf, movesIn, moveInItsPlace } from './task-sessions.js';
import type { TaskSession } from './task-sessions.js';

export interface SupervisedTask {
  /** The events of the task's subject on its board. A task that an outside orchestrator keeps has none. */
  events: HooklineEvent<BoardFact>[];
  sessions: TaskSession[];
}

export type RestartStep = {
  do: 'restart';
  session: TaskSession;
  cause: HooklineEvent<BoardFact | SessionFact>;
  instruction: string;
  retries: number;
  lostWorkers: number;
};

export type SupervisionStep =
  /** Refuses the transition that is with its guards, because the session that asked for it may no longer move the task. */
  | {
      do: 'withdraw';
      request: Extract<HooklineEvent<BoardFact>, { type: RunRequest['type'] }>;
      reason: string;
    }
  | { do: 'stop'; session: TaskSession; reason: string }
  /** Tells the dispatcher, which decides whether a retry or a block follows. */
  | { do: 'abandon'; session: TaskSession; taskStatus: Task['status'] }
  | { do: 'block'; cause: HooklineEvent<SessionFact>; task: Task; reason: string }
  | RestartStep;

/**
 * Goes by the present state and not the latest event, so it may be called at any time. A `restart` or `block` must wait
 * for the task's hooks, which may spawn a session or move the task.
 */
export function supervise(supervised: SupervisedTask, config: Config): SupervisionStep[] {
  const { events, sessions } = supervised;
  const task = events.findLast(isTaskFact)?.data.task;
  const stops = sessions.flatMap((session) => stopSteps(session, config));
  const request = events.findLast((event) => isRunRequest(event) || event.type.startsWith('hook:'));
  if (request && isRunRequest(request)) {
    const asker = sessions.find(({ created }) => created.data.sessionId === request.data.guarding.sessionId);
    const reason = asker && whyCannotMove(asker);
    // Any other transition that is with its guards may yet move the task.
    return reason === undefined ? stops : [{ do: 'withdraw', request, reason }, ...stops];
  }
  if (!task) return stops;

  const latest = sessions.filter(({ isAuthor, replacedBy }) => isAuthor && replacedBy === undefined);
  return [
    ...stops,
    ...latest.flatMap((session) => retryOrBlockSteps(session, task)),
    ...restartSteps(supervised, task, latest, config),
  ];
}

function stopSteps(session: TaskSession, config: Config): SupervisionStep[] {
  const { status, role, startedAt } = session.state.session;
  if (!isUnfinished(status) || session.state.cancelling) return [];
  // A role with no `retry` may have other work than moving the task, so it gets its one run.
  const hasOwnWork =
    roleOf(config, role).retry === undefined &&
    (status === 'running' || (status === 'waiting' && startedAt === undefined));
  const move = interruptionOf(session) ?? (hasOwnWork ? undefined : moveInItsPlace(session));
  return move ? [{ do: 'stop', session, reason: describeMove(move) }] : [];
}

function retryOrBlockSteps(session: TaskSession, task: Task): SupervisionStep[] {
  if (!isUnmoved(session)) return [];
  const { state, created } = session;
  const { role, error } = state.session;
  const { retries = 0 } = state;
  const cause = abandonmentOf(session);
  if (!cause) return [{ do: 'abandon', session, taskStatus: task.status }];

  const ending = error === undefined ? 'ended without moving the task' : `failed (${error})`;
  if (cause.data.next === 'block') {
    const count = retries === 0 ? '' : `, after ${retries} ${retries === 1 ? 'retry' : 'retries'}`;
    return [{ do: 'block', cause, task, reason: `its ${role} session ${ending}${count}` }];
  }
  if (cause.data.next !== 'retry') return [];
  const instruction = `The last session ${ending}, and the task is still ${task.status}.`;
  const lostWorkers = lostWorkersInARow(state, created.data);
  return [{ do: 'restart', session, cause, instruction, retries: retries + 1, lostWorkers }];
}

/** Starting the task counts as moving it only for a session that then ended well. */
function isUnmoved({ state: { session, cancelling }, moves, worksIn }: TaskSession): boolean {
  if (cancelling || (worksIn !== 'in-progress' && worksIn !== 'in-review')) return false;
  if (session.status === 'completed') return moves.length === 0;
  return (
    session.status === 'failed' &&
    moves.every(({ event }) => ['task:ready', 'task:started'].includes(event.type))
  );
}

/**
 * The sessions to start again after `task retry`, `release` or `unblock`, unless a hook has spawned one: those that were
 * stopped, and the last one. An unblock starts the last one only if its role has `retry`.
 */
function restartSteps(
  { events }: SupervisedTask,
  task: Task,
  latest: TaskSession[],
  config: Config,
): SupervisionStep[] {
  const cause = movesIn(events).at(-1)?.event;
  const instruction = cause && instructionAfter(cause);
  if (!cause || instruction === undefined) return [];
  if (task.status !== 'in-progress' && task.status !== 'in-review') return [];
  const fitting = latest.filter(({ worksIn }) => worksIn === task.status);
  const isNew = ({ moves }: TaskSession): boolean => moves.length === 0;
  if (fitting.some((session) => isNew(session) && session.created.data.retryOf === undefined)) return [];

  const last = fitting.at(-1);
  const restartsLast =
    cause.type !== 'task:unblocked' || (last && roleOf(config, last.created.data.role).retry !== undefined);
  return fitting
    .filter((session) => !isNew(session) && (wasInterrupted(session) || (restartsLast && session === last)))
    .map((session) => ({ do: 'restart', session, cause, instruction, retries: 0, lostWorkers: 0 }));
}

function instructionAfter({ type, data: { reason } }: TaskFact): string | undefined {
  if (type === 'task:retried') return 'A person has asked for another try.';
  if (type === 'task:unblocked') return 'The task was blocked, and is now unblocked.';
  if (type !== 'task:released') return undefined;
  const words = reason ? ` They say: ${reason}` : '';
  return `A person took the task, and has given it back. See what they changed in your checkout, and keep it.${words}`;
}

function wasInterrupted(session: TaskSession): boolean {
  const interruption = interruptionOf(session);
  if (!interruption) return false;
  return (
    abandonmentOf(session)?.data.next !== undefined ||
    interruption.event.position < (endOf(session)?.position ?? Infinity)
  );
}

function endOf({ events }: TaskSession): HooklineEvent<SessionEnd> | undefined {
  return events.find(
    (event): event is HooklineEvent<SessionEnd> =>
      event.type === 'session:completed' ||
      event.type === 'session:failed' ||
      event.type === 'session:cancelled',
  );
}

function abandonmentOf({
  events,
}: TaskSession): Extract<HooklineEvent<SessionFact>, { type: 'session:abandoned' }> | undefined {
  return events.find((event) => event.type === 'session:abandoned');
}

export function refusalsOf({ events }: SupervisedTask, { created }: TaskSession): string[] {
  const refusal = events.findLast(
    (event) => event.type === 'hook:refused' && event.data.sessionId === created.data.sessionId,
  );
  return refusal?.type === 'hook:refused' ? [`Hookline refused: ${refusal.data.reason}`] : [];
}
