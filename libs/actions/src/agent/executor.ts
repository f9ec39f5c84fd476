import { implement } from '#worker';
import { outcomeOf } from '../spawn-agent/waiting.js';
import { agent } from './definition.js';

/** The prompt gives the task in words, and the rest is no part of the trigger's own context. */
const NOT_CONTEXT = ['event', 'task', 'chain', 'steps', 'secrets', 'definition'];

/** Runs as a session, and so has a transcript, a budget and an agent's token. Each attempt starts one of its own. */
export const agentExecutor = implement(agent, async (request, attempt) => {
  const context = Object.fromEntries(
    Object.entries(attempt.variables).filter(([name]) => !NOT_CONTEXT.includes(name)),
  );
  const once = { idempotencyKey: `${attempt.key}/${attempt.number}` };
  const { sessionId } = await attempt.api(({ sessions }) => sessions.create({ ...request, context }, once));
  const { stdout, ...rest } = await outcomeOf(sessionId, attempt, { resumes: false });
  return { answer: stdout, ...rest };
});
