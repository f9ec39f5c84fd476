import { POSTPONEMENTS, SPEC_TOOLS, STEP_FILES } from '#contracts';
import type { AgentCall } from '#contracts';
import { implement } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { outcomeOf } from '../spawn-agent/waiting.js';
import { agent } from './definition.js';

/**
 * The variables that are left out of the session's context: the prompt has the task, and the rest are not the
 * trigger's.
 */
const NOT_CONTEXT = ['event', 'task', 'chain', 'steps', 'secrets', 'definition', POSTPONEMENTS];

/** Each attempt starts a new session, unless the last attempt was postponed. */
export const agentExecutor = implement(agent, async (request, attempt) => {
  const context = Object.fromEntries(
    Object.entries(attempt.variables).filter(([name]) => !NOT_CONTEXT.includes(name)),
  );
  const postponements = Number(attempt.variables[POSTPONEMENTS] ?? 0);
  const once = { idempotencyKey: `${attempt.key}/${attempt.number - postponements}` };
  const { sessionId } = await attempt.api(({ sessions }) =>
    sessions.create({ ...request, context, wait: true }, once),
  );
  const { stdout, ...rest } = await outcomeOf(sessionId, attempt, { resumes: false });
  await completeStep(request.call, attempt);
  return { answer: stdout, ...rest };
});

/** A spec's step that writes no file of its own, such as `/speckit.clarify`, is complete when its command has run. */
async function completeStep({ agent: name = '' }: AgentCall, attempt: Attempt): Promise<void> {
  const [tool, operation] = name.toLowerCase().split(/[.:]/);
  if (!SPEC_TOOLS.some((known) => known === tool) || !operation || Object.hasOwn(STEP_FILES, operation))
    return;
  const { specId, specPath, feature, branch, changeAuthor } = attempt.variables;
  const event = {
    type: 'spec:step-completed',
    subject: typeof specPath === 'string' ? specPath : undefined,
    data: { operation, specId, specPath, feature, branch, changeAuthor },
  };
  await attempt.api((hookline, once) => hookline.emit(event, once));
}
