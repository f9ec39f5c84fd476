import { isUnfinished } from '#contracts';
import type { AttemptEnding } from '#contracts';
import { stepAt } from './execution.js';
import type { AttemptResult, ExecutionChange, ExecutionState } from './execution.js';

const LONGEST_BACKOFF_MS = 3_600_000;

/** What follows an attempt: another attempt, the next action, or the end of the execution. */
export function finishAttempt(state: ExecutionState, result: AttemptResult, now: string): ExecutionChange {
  const { action, earlierAttempts } = stepAt(state, result.action);
  const isLast = result.action === state.steps.length - 1;
  const succeeded = result.status === 'succeeded';
  const ending = (status: AttemptEnding, error?: string): ExecutionChange => ({
    type: `execution:${status}`,
    data: { ...state.trigger, error, result },
  });
  const retryIn = (delay: number): ExecutionChange => ({
    type: 'action:finished',
    data: {
      result,
      retryAt: new Date(
        Date.parse(now) + Math.min(Math.max(delay, result.retryAfter ?? 0), LONGEST_BACKOFF_MS),
      ).toISOString(),
    },
  });

  if (state.cancelling && !(succeeded && isLast)) return ending('cancelled', 'cancelled on request');
  if (!succeeded) {
    if (result.postponed || (result.status === 'interrupted' && action.repeatable)) return retryIn(0);
    const used = result.attempt - earlierAttempts;
    if (used < action.retry.attempts && !result.permanent) {
      return retryIn(Math.min(action.retry.backoff * 2 ** (used - 1), LONGEST_BACKOFF_MS));
    }
    if (action.blocking)
      return ending(result.status, `${action.id ?? action.type}: ${result.error ?? result.status}`);
  }
  return isLast ? ending('succeeded') : { type: 'action:finished', data: { result } };
}

/** A running action is stopped first, so that its subject's next event cannot overlap it. */
export function cancelExecution(state: ExecutionState): ExecutionChange {
  return state.hold?.state === 'running'
    ? { type: 'execution:cancel-requested', data: {} }
    : { type: 'execution:cancelled', data: { ...state.trigger, error: 'cancelled on request' } };
}

export function interruptExecution({ trigger, hold }: ExecutionState, error: string): ExecutionChange {
  const result =
    hold?.state === 'running'
      ? { action: hold.action, attempt: hold.attempt, status: 'interrupted' as const, error }
      : undefined;
  return { type: 'execution:interrupted', data: { ...trigger, error, result } };
}

export function canRetry({ status }: ExecutionState): boolean {
  return !isUnfinished(status) && status !== 'succeeded' && status !== 'skipped';
}

/** Whether the holder's result would still count. */
export function awaitsResult({ hold, status }: ExecutionState): boolean {
  return (
    hold?.state === 'running' ||
    (hold?.state === 'lapsed' && (isUnfinished(status) || status === 'interrupted'))
  );
}
