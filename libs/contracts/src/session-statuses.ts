import { commandFor } from './remedy-commands.js';
import type { ExecutionStatus } from './statuses.js';

/** A session is `waiting` for a slot, or for the answer to its `question`. */
export const LIVE_SESSION_STATUSES = ['waiting', 'held', 'parked', 'running'] as const;
export const SESSION_STATUSES = [...LIVE_SESSION_STATUSES, 'completed', 'failed', 'cancelled'] as const;
export type SessionStatus = (typeof SESSION_STATUSES)[number];

const UNFINISHED = new Set<string>(['queued', ...LIVE_SESSION_STATUSES]);

export function isUnfinished(status: ExecutionStatus | SessionStatus): boolean {
  return UNFINISHED.has(status);
}

export function isSuspended({ status, question }: { status: SessionStatus; question?: object }): boolean {
  return canRelease(status) || (status === 'waiting' && question !== undefined);
}

export function canRelease(status: SessionStatus): boolean {
  return status === 'held' || status === 'parked';
}

export function questionAdvice({ questionId }: { questionId: string }): string {
  return `for an answer to its question; give it with "${commandFor({ kind: 'answer', id: questionId })}"`;
}
