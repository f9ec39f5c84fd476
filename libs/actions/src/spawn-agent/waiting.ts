import { isSuspended, isUnfinished, messageOf } from '#contracts';
import type { JsonObject } from '#contracts';
import { ActionFailure, Stopped } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { latestPosition, nextEvent } from '#sdk';
import type { Session } from '#sessions/api';

const CANCEL_MS = 3000;
/** The dispatcher holds a postponed action back until its session goes on, so `retryAfter` is only the least wait. */
const POSTPONED = { postponed: true, retryAfter: 1000 };

/**
 * Stopping the attempt stops the session, unless a later attempt `resumes` the wait. While the session is parked, held
 * or asking, the action is postponed, and so uses no slot and no timeout.
 */
export async function outcomeOf(
  sessionId: string,
  attempt: Attempt,
  { resumes }: { resumes: boolean },
): Promise<JsonObject> {
  const { status, output, error } = await waitForEndOrSuspension(sessionId, attempt).catch(
    async (failure: unknown) => {
      if (!(attempt.signal.reason instanceof Stopped)) throw failure;
      if (!resumes || attempt.signal.reason.status !== 'interrupted') await cancelSession(sessionId, attempt);
      throw new ActionFailure('stopped waiting', { sessionId });
    },
  );
  if (isUnfinished(status)) throw new ActionFailure(`its session is ${status}`, { sessionId }, POSTPONED);
  if (status !== 'completed')
    throw new ActionFailure(`session ${status}: ${error}`, { sessionId, ...output });
  return { sessionId, ...output };
}

async function waitForEndOrSuspension(sessionId: string, attempt: Attempt): Promise<Session> {
  for (;;) {
    const after = await attempt.api(latestPosition);
    const session = await attempt.api(({ sessions }) => sessions.get(sessionId));
    if (!isUnfinished(session.status) || isSuspended(session)) return session;
    await attempt.api((hookline) => nextEvent(hookline, { type: 'session:*', after }, attempt.signal));
    attempt.signal.throwIfAborted();
  }
}

async function cancelSession(sessionId: string, attempt: Attempt): Promise<void> {
  await attempt
    .api(({ sessions }) => sessions.cancel(sessionId), AbortSignal.timeout(CANCEL_MS))
    .catch((error: unknown) => {
      attempt.log.warn({ sessionId }, `session ${sessionId} was not cancelled: ${messageOf(error)}`);
    });
}
