import { gaveUpNotice } from '#agent-hooks';
import type { AgentFact, DefinitionFact, Fact, Hook } from '#contracts';
import { differ } from '#hooks';
import type { Definitions } from '#hooks';
import type { WorkflowFact } from '#workflows';

export function noticeOf(event: Fact<string, object>): string | undefined {
  const { type, data, subject } = event as AgentFact | WorkflowFact;
  if (type === 'agent:stopping' && data.gaveUpAfter !== undefined) {
    const where = data.taskId === undefined ? (data.cwd ?? subject) : `task ${subject}`;
    return `In ${where}: ${gaveUpNotice(data)}`;
  }
  if (type === 'workflow:approval-requested' && data.reason !== undefined)
    return `Workflow ${subject} asks for approval in stage ${data.stageName}: ${data.reason}`;
  return undefined;
}

/** Agents can edit the files that define their own guards, so a person is told of each change. */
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
