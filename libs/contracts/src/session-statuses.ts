import type { ExecutionStatus } from './statuses.js';

export const SESSION_STATUSES = ['waiting', 'held', 'running', 'completed', 'failed', 'cancelled'] as const;
export type SessionStatus = (typeof SESSION_STATUSES)[number];

export function isUnfinished(status: ExecutionStatus | SessionStatus): boolean {
  return status === 'queued' || status === 'waiting' || status === 'held' || status === 'running';
}
