import { addUsage } from '#contracts';
import type { JsonObject } from '#contracts';
import type { AttemptLease, Decider } from '#engine';
import type { Session } from './api/views.js';
import { afterFailedCheckout } from './checkout-trouble.js';
import type { CheckoutTrouble } from './checkout-trouble.js';
import { noteAnswer, noteRun } from './run-notes.js';
import { identityOf } from './session-facts.js';
import type {
  RunNotes,
  RunResult,
  SessionChange,
  SessionEnd,
  SessionFact,
  SessionStart,
} from './session-facts.js';

/** Read models store this state, so a field that is added must be optional. */
export interface SessionState {
  session: Session;
  /** The latest claim. Read models store this field under this name. */
  hold?: AttemptLease;
  cancelling: boolean;
  isCall: boolean;
  run?: { startedAt: string; model?: string; budgetUsd?: number; askedAt?: string; movedTaskAt?: string };
  /** Set with `cancelling`. */
  stop?: { reason?: string; stopAt?: string };
  retries?: number;
  /** How many of its conversations have grown too long. */
  overflows?: number;
  checkoutTrouble?: CheckoutTrouble;
  notes?: RunNotes;
  lost?: SessionEnd['data']['lost'];
}

const ENDINGS = {
  'session:completed': 'completed',
  'session:failed': 'failed',
  'session:cancelled': 'cancelled',
} as const;

const NO_WAIT = { waiting: undefined, cause: undefined, until: undefined };

export function startSession({ data, time }: SessionStart & { time: string }): SessionState {
  const { context, prompt, retryOf, retries, notes } = data;
  return {
    session: { ...identityOf(data), status: 'waiting', context, prompt, retryOf, createdAt: time },
    cancelling: false,
    isCall: data.call !== undefined,
    retries,
    notes,
  };
}

export function evolveSession(state: SessionState, fact: SessionChange & { time: string }): SessionState {
  const { session, run } = state;
  const changed = (view: Partial<Session>, rest?: Partial<SessionState>): SessionState => ({
    ...state,
    ...rest,
    session: { ...session, ...view },
  });

  switch (fact.type) {
    case 'session:started':
    case 'session:resumed': {
      const { runner, model, claim, budgetUsd } = fact.data;
      return changed(
        { ...NO_WAIT, status: 'running', runner, startedAt: session.startedAt ?? fact.time },
        { hold: { ...claim, state: 'running' }, run: { startedAt: fact.time, model, budgetUsd } },
      );
    }
    case '@session:run-ended': {
      const { cause } = fact.data;
      return changed(
        { status: 'waiting', output: outputWithTotalUsage(state, fact.data) },
        {
          ...settled(state),
          ...(cause === 'checkout'
            ? { checkoutTrouble: afterFailedCheckout(state.checkoutTrouble, fact.data, fact.time) }
            : { checkoutTrouble: undefined, notes: noteRun(state, fact.data) }),
          retries: (state.retries ?? 0) + Number(cause === 'retry'),
          ...(cause === 'too-long' && { overflows: (state.overflows ?? 0) + 1 }),
        },
      );
    }
    case 'session:completed':
    case 'session:failed':
    case 'session:cancelled':
      return changed(
        {
          ...NO_WAIT,
          status: ENDINGS[fact.type],
          question: undefined,
          output: outputWithTotalUsage(state, fact.data),
          error: fact.data.error,
          completedAt: fact.time,
        },
        {
          ...settled(state),
          lost: fact.data.lost,
          ...(session.status === 'running' && { notes: noteRun(state, fact.data) }),
        },
      );
    case 'question:asked': {
      const { questionId, text, options } = fact.data;
      const askedAt = fact.time;
      return changed(
        { question: { questionId, text, options, askedAt } },
        { run: run && { askedAt, ...run } },
      );
    }
    case 'question:answered':
      return changed({ question: undefined }, { notes: noteAnswer(state.notes, fact.data) });
    case '@session:task-moved':
      // An answer would start the agent again on a task that is no longer its own, so the move closes its question.
      return changed(
        { question: undefined },
        { run: run && { ...run, askedAt: undefined, movedTaskAt: fact.time } },
      );
    case '@session:cancel-requested':
      return { ...state, cancelling: true, stop: { reason: fact.data.reason, stopAt: fact.data.stopAt } };
    case 'session:held':
      return changed({ ...NO_WAIT, status: 'held', waiting: fact.data.reason, until: fact.data.until });
    case 'session:parked':
      return changed({
        status: 'parked',
        waiting: fact.data.reason,
        cause: fact.data.cause,
        until: fact.data.until,
      });
    case 'session:released':
    case '@session:requeued':
      return changed(
        { ...NO_WAIT, status: 'waiting' },
        state.checkoutTrouble && { checkoutTrouble: { ...state.checkoutTrouble, until: undefined } },
      );
    case 'session:abandoned':
      return changed({ abandoned: true });
    case '@runner:limited':
    case '@runner:restored':
      return state;
  }
}

export function foldSession(
  history: (SessionFact & { time: string })[],
  from?: SessionState,
): SessionState | undefined {
  return history.reduce<SessionState | undefined>(
    (state, fact) =>
      fact.type === 'session:created' ? startSession(fact) : state && evolveSession(state, fact),
    from,
  );
}

/** The orchestrator only asks for a session, which opens its stream. The dispatcher writes all the rest. */
export const SESSION: Decider<SessionState | undefined, SessionStart, SessionFact> = {
  initialState: undefined,
  evolve: (state, events) => foldSession(events, state),
  decide: (_state, start) => [start],
};

function settled({ hold }: SessionState): Pick<SessionState, 'hold'> {
  return { hold: hold && { ...hold, state: 'settled' } };
}

function outputWithTotalUsage(
  { session, hold }: SessionState,
  { output }: RunResult,
): JsonObject | undefined {
  if (session.status !== 'running') return output ?? session.output;
  const usage = hold?.attempt === 1 ? undefined : addUsage(session, { output });
  return usage ? { ...output, usage } : output;
}
