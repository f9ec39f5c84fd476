import { areaOf, streamName } from '#contracts';
import type { AttentionKind } from '#contracts';
import { canRetry } from '#engine';
import type { ExecutionState } from '#engine';
import { parseWorkplace } from '#sessions';
import type { StrandedMessage } from '#sessions';
import type { Message, Session } from '#sessions/api';
import { subjectOf } from '#tasks';
import type { Task } from '#tasks/api';
import type { Finding } from './finding.js';

/** When the item with this kind and key was last dismissed. What happened up to then stays off the list. */
export type DismissedAt = (kind: AttentionKind, key: string) => string | undefined;

export interface FailedRun {
  execution: ExecutionState;
  subject?: string;
  task?: Task;
}

const ENDINGS: Partial<Record<string, string>> = {
  'timed-out': 'timed out',
  interrupted: 'was interrupted',
  skipped: 'was skipped',
};

/**
 * One finding for each hook and task, until that task moves on, and one for each hook's other subjects together.
 * `runs` are newest first.
 */
export function hookFailures(runs: FailedRun[], dismissedAt: DismissedAt): Finding[] {
  const findings = runs.flatMap(({ execution, subject, task }): Finding[] => {
    const { trigger, status, error, completedAt: since = '' } = execution;
    const { executionId, hookId, hookName, eventType } = trigger;
    if (task && task.updatedAt > since) return [];
    const about = subject === undefined ? '' : ` on ${subject}`;
    // A run that a limit stopped is raised as a new root, or the same limit would stop the notification.
    const isRoot = status === 'skipped' && areaOf(eventType) !== 'attention';
    return [
      {
        kind: 'failure',
        key: JSON.stringify([hookId, task && subject]),
        subject: task ? subjectOf(task) : hookName,
        text: `Hook "${hookName}" ${ENDINGS[status] ?? status}${about}${error ? `: ${error}` : ''}`,
        since,
        remedy: canRetry(execution) ? { kind: 'retry-execution', id: executionId } : undefined,
        taskId: task?.id,
        chainId: task?.chainId,
        executionId,
        stream: isRoot ? undefined : streamName('execution', executionId),
      },
    ];
  });
  return latestOfEachKey(findings, dismissedAt);
}

/** One finding for each role. `sessions` are newest first. A task or a workflow answers for its own sessions. */
export function sessionFailures(sessions: Session[], dismissedAt: DismissedAt): Finding[] {
  const findings = sessions
    .filter(({ taskId, workflowId }) => taskId === undefined && workflowId === undefined)
    .map(({ sessionId, role, error, completedAt: since }): Finding => ({
      kind: 'failure',
      key: role,
      subject: role,
      text: `A ${role} session failed: ${error}`,
      since,
      sessionId,
      stream: streamName('session', sessionId),
    }));
  return latestOfEachKey(findings, dismissedAt);
}

/**
 * Hookline's notices about these events repeat what the list shows for as long as it lasts. Stores from earlier releases
 * hold them all, and the merge queue's too, which name a `target`.
 */
const LISTED_EVENTS: unknown[] = [
  'session:abandoned',
  'session:held',
  'task:blocked',
  'question:asked',
  'hook:refused',
  'workflow:stalled',
  'workflow:approval-requested',
];

function isListedByItsCause({ from, metadata }: Message): boolean {
  return from === 'hookline' && ('target' in metadata || LISTED_EVENTS.includes(metadata.eventType));
}

export function unreadMessages(messages: Message[], dismissedAt: DismissedAt): Finding[] {
  const findings = messages
    .filter((message) => !isListedByItsCause(message))
    .map(({ messageId, target, content, from, postedAt: since }): Finding => ({
      kind: 'message',
      key: messageId,
      subject: target,
      since,
      text: from === undefined || from === 'hookline' ? content : `${from} writes: ${content}`,
      stream: streamName('message', messageId),
    }));
  return latestOfEachKey(findings, dismissedAt);
}

export function strandedFinding({ message, workplace, role, status }: StrandedMessage): Finding {
  const { messageId, from, content, postedAt: since } = message;
  const { kind, id } = parseWorkplace(workplace);
  const agent = `The ${role === undefined ? '' : `${role} `}agent of ${kind} ${id}, which is ${status},`;
  return {
    ...{ kind: 'message', key: messageId, subject: id, since, dismissible: true },
    text: `${agent} never got this${from === undefined ? '' : ` from ${from}`}: ${content}`,
    stream: streamName('message', messageId),
  };
}

function latestOfEachKey(findings: Finding[], dismissedAt: DismissedAt): Finding[] {
  const groups = new Map<string, { latest: Finding; earlier: number }>();
  for (const finding of findings) {
    const { kind, key = '', since = '' } = finding;
    if (since <= (dismissedAt(kind, key) ?? '')) continue;
    const group = groups.get(key);
    if (group) group.earlier++;
    else groups.set(key, { latest: finding, earlier: 0 });
  }
  return [...groups.values()].map(({ latest, earlier }) => ({
    ...latest,
    text: earlier === 0 ? latest.text : `${latest.text} (and ${earlier} more before it)`,
    dismissible: true,
  }));
}
