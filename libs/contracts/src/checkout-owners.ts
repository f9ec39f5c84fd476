/** A worktree belongs to a task. Agents that have no task share their workflow's, or else have their session's. */

const TASKLESS = /^(session|workflow):(.+)$/s;

/** The subject of the worktree of a session that has no task. No task's id has a colon. */
export function tasklessOwner({
  sessionId,
  workflowId,
}: {
  sessionId?: string;
  workflowId?: string;
}): string {
  return workflowId === undefined ? `session:${sessionId}` : `workflow:${workflowId}`;
}

/** `undefined` for the subject of a task. */
export function parseTasklessOwner(
  subject: string,
): { kind: 'session' | 'workflow'; id: string } | undefined {
  const [, kind, id] = TASKLESS.exec(subject) ?? [];
  return id === undefined ? undefined : { kind: kind as 'session' | 'workflow', id };
}
