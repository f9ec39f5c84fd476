import { taskSubject } from '#contracts';
import type { DefinitionFact, Hook } from '#contracts';
import { differ } from '#hooks';
import type { Definitions } from '#hooks';
import type { DecidedEvent } from '../../../../apps/orchestrator/src/process-manager/decided-event.js';
import { gaveUpNotice } from '../../../agent-hooks/src/agent-call.js';
import { SUPERVISOR } from '../../../sessions/src/orchestrator/supervisor.js';

/** The message that `control` gets about an event, so that no work stalls in silence. */
export function noticeOf({ type, data, subject, user }: DecidedEvent): string | undefined {
  // A session that is retried needs nobody, and a block has its own message.
  if (type === 'session:abandoned' && data.next === undefined) {
    const { role, sessionId, taskId = '', chainId, taskStatus, error } = data;
    const ending = error === undefined ? 'ended' : `failed (${error})`;
    return `The ${role} session ${sessionId} ${ending} without moving task ${taskSubject(taskId, chainId)}, which is still ${taskStatus}.`;
  }
  if (type === 'task:blocked' && user === SUPERVISOR && data.rejectionLimit === undefined)
    return `Task ${subject} is blocked: ${data.reason}. "hookline task retry ${subject}" tries again.`;
  if (type === 'question:asked') {
    const { role, taskId, questionId, text, options = [] } = data;
    const asker = `The ${role} agent${taskId === undefined ? '' : ` of task ${subject}`}`;
    const lines = [text, ...options.map((option) => `- ${option}`)];
    return `${asker} asks: ${lines.join('\n')}\nAnswer with "hookline answer ${questionId} TEXT".`;
  }
  if (type === 'agent:stopping' && data.gaveUpAfter !== undefined) {
    const where = data.taskId === undefined ? (data.cwd ?? subject) : `task ${subject}`;
    return `In ${where}: ${gaveUpNotice(data)}`;
  }
  if (type === 'session:held') {
    return `A ${data.role} session is held, as ${data.reason}. "hookline sessions release ${data.sessionId}" lets that work go on.`;
  }
  if (type === 'task:blocked' && data.rejectionLimit !== undefined) {
    const last = data.reason === undefined ? '' : ` The last reason: ${data.reason}`;
    return `Task ${subject} is blocked: its rejections have reached the limit of ${data.rejectionLimit}. "hookline task unblock ${subject}" resets the count.${last}`;
  }
  if (type === 'hook:refused' && data.automatic) return `Hookline could not go on by itself: ${data.reason}`;
  if (type === 'workflow:stalled')
    return `Workflow ${subject} is held in stage ${data.stageName}: ${data.reason}.`;
  if (type === 'workflow:approval-requested') {
    return `Workflow ${subject} waits for a person in stage ${data.stageName}. ${data.prompt}${data.reason === undefined ? '' : `\n${data.reason}`}`;
  }
  return undefined;
}

/**
 * The message about a guard that was changed, disabled or removed. Agents can edit the files that define their own
 * guards.
 */
export function guardNotice(fact: DefinitionFact, before: Definitions): string | undefined {
  const old = before.hooks.get(fact.subject ?? '');
  if (old?.timing !== 'before' || !before.isEnabled(old)) return undefined;
  if (fact.type === 'hook:disabled') return `Guard "${old.name}" was disabled.`;
  if (fact.type === 'hook:removed')
    return `Guard "${old.name}" was removed from ${old.file ?? 'the registry'}.`;
  if (fact.type !== 'hook:defined') return undefined;
  const { hook } = fact.data;
  const keys: (keyof Hook)[] = ['enabled', 'timing', 'triggers', 'when', 'actions'];
  const changed = keys.filter((key) => differ(old[key], hook[key]));
  return changed.length === 0
    ? undefined
    : `Guard "${old.name}" was changed in ${hook.file ?? 'the registry'}: ${changed.join(', ')}.`;
}
