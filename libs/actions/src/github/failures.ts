import { setTimeout as sleep } from 'node:timers/promises';
import { firstCharacters, messageOf } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { retryAfter } from '../retry-after.js';

/** Octokit gives a request that got no answer the status 500. */
interface Refusal extends Error {
  status: number;
  response?: { headers: Record<string, string | number | undefined>; data: unknown };
}

/** GitHub's advice for a rate limit that names no time: wait a minute, and longer each time. */
const USUAL_WAIT_MS = 60_000;
const LEAST_WAIT_MS = 1000;
const PAUSES_MS = [1000, 4000];

const ADVICE: Partial<Record<number, string>> = {
  401: '; check the token',
  404: '; check the repository and the number, and that the token may see them',
};

function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === 'HttpError';
}

export function hasStatus(error: unknown, ...statuses: number[]): error is Refusal {
  return isRefusal(error) && statuses.includes(error.status);
}

/** A request that got a 5xx or no answer may have taken effect, so on a repeat `work` must look before it writes. */
export async function retryUnanswered<Result>(
  { number, signal }: Attempt,
  work: (isRepeat: boolean) => Promise<Result>,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    try {
      return await work(number > 1 || tries > 0);
    } catch (error) {
      const pause = PAUSES_MS[tries];
      if (pause === undefined || !isRefusal(error) || error.status < 500) throw failureOf(error, number);
      await sleep(pause, undefined, { signal });
    }
  }
}

/** A rate limit postpones the action, for longer as `attempt` grows. */
export function failureOf(error: unknown, attempt: number): unknown {
  if (!isRefusal(error)) return error;
  const { status, message, response } = error;
  if (!response) return new Error(`GitHub did not answer: ${message || messageOf(error.cause)}`);

  const {
    'retry-after': after,
    'x-ratelimit-remaining': remaining,
    'x-ratelimit-reset': reset,
  } = response.headers;
  const untilReset =
    String(remaining) === '0' && Number(reset) > 0 ? Number(reset) * 1000 - Date.now() : undefined;
  const named = retryAfter(after) ?? untilReset;
  if (status === 429 || (status === 403 && (named !== undefined || /rate limit/i.test(message)))) {
    const wait = Math.max(named ?? USUAL_WAIT_MS * 2 ** Math.min(attempt - 1, 6), LEAST_WAIT_MS);
    return new ActionFailure("GitHub's rate limit is reached", undefined, {
      postponed: true,
      retryAfter: wait,
    });
  }
  return new Error(`GitHub answered ${status}: ${firstCharacters(message, 1000)}${ADVICE[status] ?? ''}`);
}
