import { LIMITS } from '#contracts';
import type { Role } from '#contracts';
import { identityOf } from './session-facts.js';
import type { SessionChange, SessionStart } from './session-facts.js';
import type { SessionState } from './session.js';

/**
 * The rules of a role's `retry`, which only the dispatcher applies. A retry is another run of the same session if
 * something waits for that session or it has no task. Otherwise it is a new session, so the task's hooks can act first.
 */

export function retriesInPlace(state: SessionState, start: SessionStart['data'], role: Role): boolean {
  return (start.awaited === true || start.taskId === undefined) && hasRetryLeft(state, role);
}

/** Recording the abandonment again changes nothing. */
export function abandonSession(
  state: SessionState,
  start: SessionStart['data'],
  role: Role,
  taskStatus: string,
): SessionChange[] {
  const { session } = state;
  if (session.abandoned) return [];
  const next = nextAfterAbandoning(state, start, role);
  return [
    { type: 'session:abandoned', data: { ...identityOf(session), taskStatus, error: session.error, next } },
  ];
}

export function lostWorkersInARow({ lost }: SessionState, { lostWorkers = 0 }: SessionStart['data']): number {
  return lost === 'worker' ? lostWorkers + 1 : 0;
}

/** With `retry` unset, only a lost worker leads to a retry, since a crash of Hookline must cost no task its place. */
function nextAfterAbandoning(
  state: SessionState,
  start: SessionStart['data'],
  role: Role,
): 'retry' | 'block' | undefined {
  if (state.lost === 'backup') return undefined;
  if (role.retry !== undefined) return hasRetryLeft(state, role) ? 'retry' : 'block';
  const lostWorkers = lostWorkersInARow(state, start);
  return lostWorkers > 0 && lostWorkers < LIMITS.lostWorkers ? 'retry' : undefined;
}

function hasRetryLeft({ retries = 0 }: SessionState, { retry = 0 }: Role): boolean {
  return retries < retry;
}
