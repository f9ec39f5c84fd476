import type { WaitReason } from '#contracts';
import type { LandingStep } from '#landing';
import type { TaskEntry } from '#tasks';
import { isMerged } from './pull-request-state.js';
import type { PullRequestState, PullRequestWait } from './pull-request-state.js';

export interface PullRequestView {
  state: PullRequestState;
  executionId?: string;
  running?: LandingStep;
  reason?: WaitReason;
}

/** Fewer failures in a row than this are likely to pass by themselves. */
const ERRORS_FOR_A_PERSON = 3;

/** What a task waits for on its way through a pull request. `url` is missing until that is opened. */
export type WaitOnPullRequest = { url?: string } & (
  | { on: 'next-poll' | 'resume' }
  | { on: 'pull-request-step'; step: LandingStep; executionId?: string; reason?: WaitReason }
  | { on: 'unreadable-pull-request'; error: string }
  | ({ on: 'github' } & PullRequestWait)
  | {
      on: 'pull-request-obstacle';
      obstacle: string;
      isMerged: boolean;
      isLasting: boolean;
      retryAt?: string;
      executionId?: string;
    }
);

export function waitOnPullRequest(
  { movedAt }: TaskEntry,
  { state, running, executionId, reason }: PullRequestView,
  isPaused: boolean,
): WaitOnPullRequest {
  const { phase, pull, wait, attempt, unreadable } = state;
  const [url, obstacle] = [pull?.url, attempt?.obstacle];
  if (obstacle && attempt?.movedAt === movedAt)
    return {
      on: 'pull-request-obstacle',
      obstacle: obstacle.reason,
      isMerged: isMerged(phase),
      isLasting: obstacle.kind !== 'error' || attempt.errors >= ERRORS_FOR_A_PERSON,
      retryAt: obstacle.retryAt,
      executionId,
      url,
    };
  if (running) return { on: 'pull-request-step', step: running, executionId, reason, url };
  if (unreadable !== undefined) return { on: 'unreadable-pull-request', error: unreadable, url };
  if (wait && 'entry' in phase && phase.entry.queuedAt === movedAt) return { on: 'github', ...wait, url };
  return { on: isPaused && !isMerged(phase) ? 'resume' : 'next-poll', url };
}
