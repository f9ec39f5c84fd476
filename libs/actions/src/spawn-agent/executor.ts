import { Worktree } from '#checkouts/git';
import { taskSubject } from '#contracts';
import { implement } from '#engine/worker';
import { spawnAgent } from './definition.js';
import { outcomeOf } from './waiting.js';

export const spawnAgentExecutor = implement(spawnAgent, async (request, attempt) => {
  const { wait } = request;
  // After a lost worker the action waits for the same session. After that session has failed, a retry needs a new one.
  const once = { idempotencyKey: `${attempt.key}/${wait ? attempt.failures : 0}` };
  const { sessionId, taskId, chainId } = await attempt.api(({ sessions }) => sessions.create(request, once));
  // The session may wait for a slot, and the task's other actions must not run in the main checkout meanwhile.
  if (request.worktree && taskId !== undefined)
    await new Worktree(attempt.workspace, taskSubject(taskId, chainId)).request(attempt.signal);
  return wait ? outcomeOf(sessionId, attempt, { resumes: true }) : { sessionId };
});
