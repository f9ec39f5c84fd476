/** A worktree belongs to a task. Agents that have no task share their workflow's, or else have their session's. */

const TASKLESS = /^(session|workflow):(.+)$/s;

/** No task's id has a colon, so this subject is no task's. */
export function tasklessOwner({
  sessionId,
  workflowId,
}: {
  sessionId?: string;
  workflowId?: string;
}): string {
  return workflowId === undefined ? `session:${sessionId}` : `workflow:${workflowId}`;
}

export function parseTasklessOwner(
  subject: string,
): { kind: 'session' | 'workflow'; id: string } | undefined {
  const [, kind, id] = TASKLESS.exec(subject) ?? [];
  return id === undefined ? undefined : { kind: kind as 'session' | 'workflow', id };
}
