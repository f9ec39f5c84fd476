import { taskSubject } from '#contracts';
import { scopedId } from '#engine/http';
import type { Caller } from '#engine/http';
import type { Agent } from '../agent-rights.js';

export function callingAgent(caller: Caller): Agent | undefined {
  const { name, sessionId, subject = sessionId } = caller.scope ?? {};
  if (sessionId === undefined) return undefined;
  const taskId = scopedId(caller, 'taskId');
  return { name: `${name} of ${subject}`, task: taskId && taskSubject(taskId, scopedId(caller, 'chainId')) };
}
