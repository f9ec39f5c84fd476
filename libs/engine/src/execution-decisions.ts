import { isUnfinished, LIMITS } from '#contracts';
import type { Action, AttemptStatus } from '#contracts';
import { stepAt } from './execution.js';
import type { AttemptResult, ExecutionChange, ExecutionState, Step } from './execution.js';

const ON_REQUEST = 'cancelled on request';
const HOUR_MS = 3_600_000;
const LONGEST_BACKOFF_MS = HOUR_MS;

export function finishAttempt(state: ExecutionState, reported: AttemptResult, now: string): ExecutionChange {
  const step = stepAt(state, reported.action);
  const { action } = step;
  const wanted = retryDelay(step, reported);
  const limit = wanted === undefined ? undefined : limitReached(step, reported);
  const result: AttemptResult =
    limit === undefined
      ? reported
      : { ...reported, status: 'failed', error: `${reported.error}; ${limit}`, postponed: undefined };
  const isLast = result.action === state.steps.length - 1;
  const succeeded = result.status === 'succeeded';
  const ending = (status: AttemptStatus, error?: string): ExecutionChange => ({
    type: `execution:${status}`,
    data: { ...state.trigger, error, result },
  });

  if (state.cancelling && !(succeeded && isLast))
    return ending('cancelled', state.cancelReason ?? ON_REQUEST);
  if (wanted !== undefined && limit === undefined) {
    const retryAt = new Date(Date.parse(now) + Math.max(wanted, result.retryAfter ?? 0)).toISOString();
    return { type: '@action:finished', data: { result, retryAt } };
  }
  if (!succeeded && action.blocking)
    return ending(result.status, `${action.id ?? action.type}: ${result.error ?? result.status}`);
  return isLast ? ending('succeeded') : { type: '@action:finished', data: { result } };
}

export function skipAction({ current, steps, trigger }: ExecutionState, reason: string): ExecutionChange[] {
  const skipped: ExecutionChange = { type: '@action:skipped', data: { action: current, reason } };
  return current < steps.length - 1 ? [skipped] : [skipped, { type: 'execution:succeeded', data: trigger }];
}

/** The milliseconds until the action's next attempt; `undefined` if it is to have none. */
function retryDelay({ action, earlierAttempts }: Step, result: AttemptResult): number | undefined {
  if (result.status === 'succeeded') return undefined;
  if (result.postponed || (result.status === 'interrupted' && action.repeatable)) return 0;
  const used = result.attempt - earlierAttempts;
  if (used >= action.retry.attempts || result.permanent) return undefined;
  return Math.min(action.retry.backoff * 2 ** (used - 1), LONGEST_BACKOFF_MS);
}

function limitReached(
  { action, lostWorkers = 0 }: Step,
  { lapsed, retryAfter = 0 }: AttemptResult,
): string | undefined {
  if (lapsed && action.repeatable && lostWorkers + 1 >= LIMITS.lostWorkers)
    return `that has happened ${LIMITS.lostWorkers} times in a row, so the action may be what stops its worker`;
  if (retryAfter > LIMITS.retryAfterMs)
    return `it was told to wait ${Math.ceil(retryAfter / HOUR_MS)} hours, and the limit is ${LIMITS.retryAfterMs / HOUR_MS}`;
  return undefined;
}

export function remainingActions({ steps, current }: ExecutionState, latest: Action[]): Action[] | undefined {
  const isAligned = steps
    .slice(0, current)
    .every(({ action: { type, id } }, index) => latest[index]?.type === type && latest[index].id === id);
  return isAligned && latest.length > current ? latest.slice(current) : undefined;
}

/** A running action is stopped first, so that its subject's next event cannot overlap it. */
export function cancelExecution(state: ExecutionState, reason?: string): ExecutionChange {
  return state.hold?.state === 'running'
    ? { type: '@execution:cancel-requested', data: { reason } }
    : { type: 'execution:cancelled', data: { ...state.trigger, error: reason ?? ON_REQUEST } };
}

export function interruptExecution({ trigger, hold: lease }: ExecutionState, error: string): ExecutionChange {
  const result =
    lease?.state === 'running'
      ? { action: lease.action, attempt: lease.attempt, status: 'interrupted' as const, error }
      : undefined;
  return { type: 'execution:interrupted', data: { ...trigger, error, result } };
}

export function canRetry({ status }: ExecutionState): boolean {
  return !isUnfinished(status) && status !== 'succeeded' && status !== 'skipped';
}

export function awaitsResult({ hold: lease, status }: ExecutionState): boolean {
  return (
    lease?.state === 'running' ||
    (lease?.state === 'lapsed' && (isUnfinished(status) || status === 'interrupted'))
  );
}
