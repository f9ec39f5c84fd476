import { setTimeout as sleep } from 'node:timers/promises';
import { firstCharacters, messageOf } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { retryAfter } from '../retry-after.js';

/** Octokit gives a request that got no answer the status 500. */
interface Refusal extends Error {
  status: number;
  response?: { headers: Headers; data: unknown };
  /** Where a GraphQL error has them. */
  headers?: Headers;
}

type Headers = Record<string, string | number | undefined>;

/** GitHub's advice for a rate limit that names no time: wait a minute, and longer each time. */
const USUAL_WAIT_MS = 60_000;
const LEAST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 3_600_000;
const PAUSES_MS = [1000, 4000];

const ADVICE: [status: number, words: RegExp, advice: string][] = [
  [401, /^/, 'check the token'],
  [
    403,
    /workflow.*(scope|permission)/i,
    'to change a workflow file, the token needs the workflow scope, or write access to Workflows',
  ],
  [403, /not accessible/i, 'give the token that access, or use a classic token with the repo scope'],
  [404, /^/, 'check the repository and the number, and that the token may see them'],
  [
    405,
    /(merges|commits) are not allowed/i,
    "set landing.strategy, or the action's mergeMethod, to a method that is",
  ],
];

function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === 'HttpError';
}

export function hasStatus(error: unknown, ...statuses: number[]): error is Refusal {
  return isRefusal(error) && statuses.includes(error.status);
}

export function isForbidden(error: unknown): boolean {
  return hasStatus(error, 403) && !isRateLimit(error);
}

export function isRateLimit(error: unknown): boolean {
  return rateLimitWait(error, 1) !== undefined;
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
  const wait = rateLimitWait(error, attempt);
  if (wait !== undefined)
    return new ActionFailure("GitHub's rate limit is reached", undefined, {
      postponed: true,
      retryAfter: wait,
    });
  if (!isRefusal(error)) return error;
  const { status, message, response } = error;
  if (!response) return new Error(`GitHub did not answer: ${message || messageOf(error.cause)}`);
  const advice = ADVICE.find(([given, words]) => given === status && words.test(message))?.[2];
  return new Error(
    `GitHub answered ${status}: ${firstCharacters(message, 1000)}${advice ? `; ${advice}` : ''}`,
  );
}

/** GraphQL reports its limits in the body of a 200. */
function rateLimitWait(error: unknown, attempt: number): number | undefined {
  const isGraphql = error instanceof Error && error.name === 'GraphqlResponseError';
  if (!isGraphql && !hasStatus(error, 403, 429)) return undefined;
  const { message, status, response, headers = response?.headers ?? {} } = error as Refusal;
  const { 'retry-after': after, 'x-ratelimit-remaining': remaining, 'x-ratelimit-reset': reset } = headers;
  const named = retryAfter(after);
  if (named === undefined && String(remaining) === '0' && Number(reset) > 0)
    return Math.max(Number(reset) * 1000 - Date.now(), LEAST_WAIT_MS);
  if (named === undefined && status !== 429 && !/rate limit/i.test(message)) return undefined;
  const wait = Math.max(named ?? USUAL_WAIT_MS, LEAST_WAIT_MS);
  return Math.max(wait, Math.min(wait * 2 ** (attempt - 1), LONGEST_WAIT_MS));
}
