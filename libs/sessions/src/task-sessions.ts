import type { HooklineEvent, TaskStatus } from '#contracts';
import { isTaskFact } from '#tasks';
import type { BoardFact, TaskFact } from '#tasks';
import { isAuthor } from './session-facts.js';
import type { SessionFact, SessionStart } from './session-facts.js';
import { foldSession } from './session.js';
import type { SessionState } from './session.js';

const BY_PERSON = ['task:retried', 'task:taken', 'task:released'];

/** An event that changed a task's status, or a person's `retry`, `take` or `release`. */
export interface StatusChange {
  event: HooklineEvent<TaskFact>;
  from: TaskStatus;
  to: TaskStatus;
}

export interface TaskSession {
  state: SessionState;
  created: HooklineEvent<SessionStart>;
  events: HooklineEvent<SessionFact>[];
  isAuthor: boolean;
  /** A session that is spawned before its task starts works in `in-progress`. */
  worksIn: TaskStatus;
  moves: StatusChange[];
  othersMoves: StatusChange[];
  replacedBy?: string;
}

export function taskSessionsOf(
  taskEvents: HooklineEvent<BoardFact>[],
  sessionEvents: HooklineEvent<SessionFact>[],
): TaskSession[] {
  const moves = movesIn(taskEvents);
  const starts = sessionEvents.filter((event) => event.type === 'session:created');
  return starts.map((created, index): TaskSession => {
    const { sessionId, role } = created.data;
    const events = sessionEvents.filter(({ data }) => data.sessionId === sessionId);
    const since = answeredPosition(created, taskEvents);
    const status = taskEvents.filter(isTaskFact).findLast(({ position }) => position <= since)?.data
      .task.status;
    const later = moves.filter(({ event }) => event.position > since);
    const successor = starts.slice(index + 1).find(({ data }) => data.role === role && isAuthor(data));
    return {
      ...{ created, events, moves: later },
      state: foldSession(events) as SessionState,
      isAuthor: isAuthor(created.data),
      worksIn: status === undefined || status === 'backlog' || status === 'todo' ? 'in-progress' : status,
      othersMoves: later.filter(({ event }) => !isMadeBy(created, event, taskEvents)),
      replacedBy: isAuthor(created.data) ? successor?.data.sessionId : undefined,
    };
  });
}

export function movesIn(taskEvents: HooklineEvent<BoardFact>[]): StatusChange[] {
  return taskEvents.filter(isTaskFact).flatMap((event, index, all) => {
    const [from, to] = [all[index - 1]?.data.task.status, event.data.task.status];
    return from && (from !== to || BY_PERSON.includes(event.type)) ? { event, from, to } : [];
  });
}

export function interruptionOf({ othersMoves, created, isAuthor }: TaskSession): StatusChange | undefined {
  return othersMoves.find(({ event, to }) =>
    // A call or a guard belongs to its execution, which may answer an event long after the task has stopped.
    to === 'blocked' || to === 'cancelled' || event.type === 'task:taken'
      ? isAuthor || event.position > created.position
      : isAuthor && event.type === 'task:retried',
  );
}

export function moveInItsPlace({ othersMoves, worksIn, isAuthor }: TaskSession): StatusChange | undefined {
  if (!isAuthor) return undefined;
  if (worksIn === 'in-review') return othersMoves.find(({ from }) => from !== 'blocked');
  if (worksIn !== 'in-progress') return undefined;
  return othersMoves.find(({ from, to }) => from === worksIn || to === 'landing' || to === 'done');
}

export function whyCannotMove(session: TaskSession): string | undefined {
  const { state, replacedBy, worksIn } = session;
  if (replacedBy !== undefined) return `session ${replacedBy} has replaced it`;
  const move = interruptionOf(session) ?? (worksIn === 'in-review' ? moveInItsPlace(session) : undefined);
  if (move) return describeMove(move);
  return state.cancelling || state.session.status === 'cancelled' ? 'it was cancelled' : undefined;
}

export function describeMove({ event: { type } }: StatusChange): string {
  return `its task was ${type.slice('task:'.length)}`;
}

/**
 * The position at which the task was as the session was meant to find it. A hook may spawn a session long after the
 * event that it answers, and its own actions may have moved the task since.
 */
function answeredPosition(
  created: HooklineEvent<SessionStart>,
  taskEvents: HooklineEvent<BoardFact>[],
): number {
  if (created.data.taskPosition !== undefined) return created.data.taskPosition;
  const trigger = taskEvents.find((event) => isTaskFact(event) && event.id === created.causationid);
  if (!trigger) return created.position;
  const own = taskEvents.findLast(
    ({ executionid, position }) => executionid === created.executionid && position < created.position,
  );
  return Math.max(trigger.position, own?.position ?? 0);
}

/** The block at the limit of rejections names no session, so its cause is looked at too: the session, or its guards' verdict. */
function isMadeBy(
  created: HooklineEvent<SessionStart>,
  { data, causationid }: HooklineEvent<TaskFact>,
  taskEvents: HooklineEvent<BoardFact>[],
): boolean {
  const { sessionId } = created.data;
  if (data.rejectionLimit === undefined) return data.sessionId === sessionId;
  const verdict = taskEvents.find(({ id }) => id === causationid);
  return verdict?.type === 'hook:passed' ? verdict.data.sessionId === sessionId : causationid === created.id;
}
