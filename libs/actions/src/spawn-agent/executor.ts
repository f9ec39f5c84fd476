import { setTimeout as sleep } from 'node:timers/promises';
import { isUnfinished, messageOf } from '#contracts';
import type { Session } from '#contracts';
import { ActionFailure, implement, Stopped } from '#worker';
import type { Attempt } from '#worker';
import { spawnAgent } from './definition.js';

const POLL_MS = 250;
const CANCEL_MS = 3000;

export const spawnAgentExecutor = implement(spawnAgent, async ({ wait, ...request }, attempt) => {
  const { sessionId } = await attempt.api(({ sessions }, once) => sessions.create(request, once));
  if (!wait) return { sessionId };

  const { status, output, error } = await ending(sessionId, attempt).catch(async (failure: unknown) => {
    if (!(attempt.signal.reason instanceof Stopped)) throw failure;
    // After an interruption the next attempt goes on waiting; otherwise nobody wants the answer any more.
    if (attempt.signal.reason.status !== 'interrupted') await cancel(sessionId, attempt);
    throw new ActionFailure('stopped waiting', { sessionId });
  });
  if (status !== 'completed')
    throw new ActionFailure(`session ${status}: ${error}`, { sessionId, ...output });
  return { sessionId, ...output };
});

async function ending(sessionId: string, attempt: Attempt): Promise<Session> {
  for (;;) {
    const session = await attempt.api(({ sessions }) => sessions.get(sessionId));
    if (!isUnfinished(session.status)) return session;
    await sleep(POLL_MS, undefined, { signal: attempt.signal });
  }
}

async function cancel(sessionId: string, attempt: Attempt): Promise<void> {
  await attempt
    .api(({ sessions }) => sessions.cancel(sessionId), AbortSignal.timeout(CANCEL_MS))
    .catch((error: unknown) => {
      attempt.log.warn({ sessionId }, `session ${sessionId} was not cancelled: ${messageOf(error)}`);
    });
}
