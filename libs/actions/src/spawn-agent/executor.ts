import { implement } from '#worker';
import { spawnAgent } from './definition.js';
import { outcomeOf } from './waiting.js';

export const spawnAgentExecutor = implement(spawnAgent, async ({ wait, ...request }, attempt) => {
  // After a lost worker it waits for the same session; after that session's failure, a retry needs a new one.
  const once = { idempotencyKey: `${attempt.key}/${wait ? attempt.failures : 0}` };
  const { sessionId } = await attempt.api(({ sessions }) => sessions.create(request, once));
  return wait ? outcomeOf(sessionId, attempt, { resumes: true }) : { sessionId };
});
