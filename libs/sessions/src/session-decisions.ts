import { usageOf } from '#contracts';
import type { Role } from '#contracts';
import type { LeaseOutcome } from '#engine/dispatch';
import { retriesInPlace } from './retry.js';
import { blameOf, identityOf, isWithoutCheckout } from './session-facts.js';
import type { QuestionAsked, Suspension, SessionChange, SessionStart } from './session-facts.js';
import type { SessionState } from './session.js';

/** How long an agent that has asked a question or moved its task on is given to end its turn by itself. */
export const GRACE_MS = 10_000;

/** A session whose new conversations overflow too has a task or a prompt that is too large. */
const FREE_OVERFLOWS = 2;

export type Refusal = { refusal: string };

export function finishRun(
  state: SessionState,
  outcome: LeaseOutcome,
  start: SessionStart['data'],
  role: Role,
): SessionChange {
  const { session, cancelling, stop } = state;
  const { status, output, error, lapsed } = outcome;
  const data = { ...identityOf(session), output, error };
  const cause = cancelling ? undefined : causeOfNextRun(state, outcome, start, role);
  if (cause) return { type: '@session:run-ended', data: { ...data, cause } };
  if (status === 'succeeded') return { type: 'session:completed', data };
  if (cancelling) return { type: 'session:cancelled', data: { ...data, error: stop?.reason ?? error } };
  return { type: 'session:failed', data: { ...data, lost: lapsed && 'worker' } };
}

function causeOfNextRun(
  state: SessionState,
  { status, output, lapsed }: LeaseOutcome,
  start: SessionStart['data'],
  role: Role,
): Suspension | undefined {
  const { run, overflows = 0 } = state;
  if (run?.askedAt !== undefined) return 'question';
  if (status === 'succeeded' || run?.movedTaskAt !== undefined) return undefined;
  const blamed = blameOf({ output });
  if ('cause' in blamed) return blamed.cause;
  if (isWithoutCheckout(blamed)) return 'checkout';
  if (status === 'failed' && (usageOf({ output }).costUsd ?? 0) >= (run?.budgetUsd ?? Infinity))
    return 'budget';
  // A call is not safe to repeat, and its action has a `retry` of its own.
  if (start.call) return undefined;
  if (blamed.on === 'conversation' && overflows < FREE_OVERFLOWS) return 'too-long';
  if (status === 'interrupted' && !lapsed) return 'restart';
  return retriesInPlace(state, start, role) ? 'retry' : undefined;
}

/** A request with no `reason` is a person's, and stops the agent at once. */
export function cancelSession({ session, run }: SessionState, reason?: string): SessionChange {
  const identity = identityOf(session);
  if (session.status !== 'running')
    return { type: 'session:cancelled', data: { ...identity, error: reason ?? 'cancelled on request' } };
  const stopAt =
    reason === undefined || run?.movedTaskAt === undefined ? undefined : endOfGrace(run.movedTaskAt);
  return { type: '@session:cancel-requested', data: { ...identity, reason, stopAt } };
}

export function mustStop({ cancelling, stop, run }: SessionState, now: string): boolean {
  if (cancelling && (stop?.stopAt ?? now) <= now) return true;
  return run?.askedAt !== undefined && endOfGrace(run.askedAt) <= now;
}

/** A session that has moved its task on, and was to go on after a run, has nothing left to do. */
export function noteFinalMove({ session }: SessionState): SessionChange {
  const type = session.status === 'running' ? '@session:task-moved' : 'session:completed';
  return { type, data: identityOf(session) };
}

/** Asking the open question again changes nothing. */
export function askQuestion(
  { session, cancelling, run }: SessionState,
  question: Omit<QuestionAsked['data'], 'sessionId' | 'role'>,
): SessionChange[] | Refusal {
  if (session.question?.text === question.text) return [];
  if (session.question)
    return {
      refusal: `it has asked "${session.question.text}"; end your turn, and ask again once that is answered`,
    };
  if (cancelling) return { refusal: 'it is being stopped' };
  if (session.status !== 'running') return { refusal: `it is ${session.status}` };
  if (run?.movedTaskAt !== undefined)
    return { refusal: 'it has moved its task on; "hookline messages post control TEXT" reaches a person' };
  return [{ type: 'question:asked', data: { ...identityOf(session), ...question } }];
}

export function answerQuestion(
  { session }: SessionState,
  questionId: string,
  answer: string,
): SessionChange[] | Refusal {
  if (session.question?.questionId !== questionId) return { refusal: 'that question is no longer open' };
  const { text } = session.question;
  return [{ type: 'question:answered', data: { ...identityOf(session), questionId, text, answer } }];
}

function endOfGrace(time: string): string {
  return new Date(Date.parse(time) + GRACE_MS).toISOString();
}
