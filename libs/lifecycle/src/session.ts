import type { AgentCall, Claim, Fact, JsonObject, Outcome, Session } from '#contracts';
import { isTaskFact, subjectOf } from './board/board.js';
import type { Board, BoardFact } from './board/board.js';
import type { AttemptLease } from './attempt-lease.js';

type Identity = { sessionId: string; role: string; taskId?: string; chainId?: string; workflowId?: string };

export type SessionStart = Fact<
  'session:created',
  Identity & {
    context: JsonObject;
    prompt?: string;
    /** The variables of the hook that spawned the session, for the role's prompt template. */
    variables: JsonObject;
    worktree?: boolean;
    /** Set when an action only wants the agent's answer. Such a session need not move a task. */
    call?: AgentCall;
    /** A guard waits for the session, which therefore takes no slot. */
    forGuard?: true;
  }
>;

export type SessionChange =
  | Fact<'session:started', Identity & { runner: string; claim: Omit<Claim, 'job'> }>
  | Fact<'action:cancel-requested' | 'session:released', Identity>
  | Fact<'session:held', Identity & { reason: string }>
  | Fact<'session:abandoned', Identity & { taskStatus: string; error?: string }>
  | Fact<
      'session:completed' | 'session:failed' | 'session:cancelled',
      Identity & { output?: JsonObject; error?: string }
    >;

export type SessionFact = SessionStart | SessionChange;

export interface SessionState {
  session: Session;
  /** The latest claim. Read models store this field under this name. */
  hold?: AttemptLease;
  cancelling: boolean;
  isCall: boolean;
}

export function startSession({ data, time }: SessionStart & { time: string }): SessionState {
  const { context, prompt } = data;
  return {
    session: { ...identityOf(data), status: 'waiting', context, prompt, createdAt: time },
    cancelling: false,
    isCall: data.call !== undefined,
  };
}

export function evolveSession(state: SessionState, fact: SessionChange & { time: string }): SessionState {
  switch (fact.type) {
    case 'session:started':
      return {
        ...state,
        session: { ...state.session, status: 'running', runner: fact.data.runner, startedAt: fact.time },
        hold: { ...fact.data.claim, state: 'running' },
      };
    case 'action:cancel-requested':
      return { ...state, cancelling: true };
    case 'session:held':
      return { ...state, session: { ...state.session, status: 'held', waiting: fact.data.reason } };
    case 'session:released':
      return { ...state, session: { ...state.session, status: 'waiting', waiting: undefined } };
    case 'session:abandoned':
      return { ...state, session: { ...state.session, abandoned: true } };
    case 'session:completed':
    case 'session:failed':
    case 'session:cancelled': {
      const { output, error } = fact.data;
      const status = ENDINGS[fact.type];
      return {
        ...state,
        session: { ...state.session, status, waiting: undefined, output, error, completedAt: fact.time },
        hold: state.hold && { ...state.hold, state: 'settled' },
      };
    }
  }
}

/** The state after a stream's events; none when there are none. */
export function foldSession(history: (SessionFact & { time: string })[]): SessionState | undefined {
  return history.reduce<SessionState | undefined>(
    (state, fact) =>
      fact.type === 'session:created' ? startSession(fact) : state && evolveSession(state, fact),
    undefined,
  );
}

export function claimSession(
  { session }: SessionState,
  runner: string,
  claim: Omit<Claim, 'job'>,
): SessionChange {
  return { type: 'session:started', data: { ...identityOf(session), runner, claim } };
}

/** A session is never run twice: whatever stops its agent ends it. */
export function finishSession(
  { session, cancelling }: SessionState,
  { status, output, error }: Outcome,
): SessionChange {
  const type =
    status === 'succeeded' ? 'session:completed' : cancelling ? 'session:cancelled' : 'session:failed';
  return { type, data: { ...identityOf(session), output, error } };
}

export function cancelSession({ session }: SessionState, error = 'cancelled on request'): SessionChange {
  return session.status === 'running'
    ? { type: 'action:cancel-requested', data: identityOf(session) }
    : { type: 'session:cancelled', data: { ...identityOf(session), error } };
}

/**
 * Marks a session that ended without moving its task. `since` holds the task's events from the session's creation on.
 * A task that is done or blocked
 * waits for no agent, and one whose transition is with its guards may yet move.
 */
export function abandonSession(
  { session, isCall }: SessionState,
  board: Board,
  since: BoardFact[],
): SessionChange[] {
  const { taskId = '', status, abandoned, error } = session;
  const task = board.tasks.get(taskId)?.task;
  if (!task || isCall || abandoned || (status !== 'completed' && status !== 'failed')) return [];
  const subject = subjectOf(task);
  const hasMoved = since.some(
    (fact) => isTaskFact(fact) && fact.subject === subject && fact.type !== 'task:created',
  );
  if (hasMoved || board.pending.has(subject) || task.status === 'done' || task.status === 'blocked')
    return [];
  return [
    { type: 'session:abandoned', subject, data: { ...identityOf(session), taskStatus: task.status, error } },
  ];
}

const ENDINGS = {
  'session:completed': 'completed',
  'session:failed': 'failed',
  'session:cancelled': 'cancelled',
} as const;

export function identityOf({ sessionId, role, taskId, chainId, workflowId }: Identity): Identity {
  return { sessionId, role, taskId, chainId, workflowId };
}
