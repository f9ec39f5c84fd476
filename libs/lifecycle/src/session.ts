import type { Claim, Fact, JsonObject, Outcome, Session } from '#contracts';
import type { Hold } from './hold.js';

type Identity = { sessionId: string; role: string; taskId?: string; chainId?: string };

export type SessionStart = Fact<
  'session:created',
  Identity & {
    context: JsonObject;
    prompt?: string;
    /** Those of the hook that spawned it, for the role's own prompt. */
    variables: JsonObject;
  }
>;

export type SessionChange =
  | Fact<'session:started', Identity & { runner: string; claim: Omit<Claim, 'job'> }>
  | Fact<'action:cancel-requested', Identity>
  | Fact<
      'session:completed' | 'session:failed' | 'session:cancelled',
      Identity & { output?: JsonObject; error?: string }
    >;

export type SessionFact = SessionStart | SessionChange;

export interface SessionState {
  session: Session;
  hold?: Hold;
  cancelling: boolean;
}

export function startSession({ data, time }: SessionStart & { time: string }): SessionState {
  const { context, prompt } = data;
  return {
    session: { ...identityOf(data), status: 'waiting', context, prompt, createdAt: time },
    cancelling: false,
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
    case 'session:completed':
    case 'session:failed':
    case 'session:cancelled': {
      const { output, error } = fact.data;
      const status = ENDINGS[fact.type];
      return {
        ...state,
        session: { ...state.session, status, output, error, completedAt: fact.time },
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

export function cancelSession({ session }: SessionState): SessionChange {
  return session.status === 'running'
    ? { type: 'action:cancel-requested', data: identityOf(session) }
    : { type: 'session:cancelled', data: { ...identityOf(session), error: 'cancelled on request' } };
}

const ENDINGS = {
  'session:completed': 'completed',
  'session:failed': 'failed',
  'session:cancelled': 'cancelled',
} as const;

function identityOf({ sessionId, role, taskId, chainId }: Identity): Identity {
  return { sessionId, role, taskId, chainId };
}
