import { isJsonObject } from '#contracts';
import type { Outcome } from '#contracts';
import { identityOf } from './session-facts.js';
import type { SessionChange, SessionFact } from './session-facts.js';
import type { SessionState } from './session.js';

/** A limit is kept past its reset, until a run shows that the runner works. Times are epoch milliseconds. */
export interface UsageLimit {
  until: number;
  inARow: number;
  triedAt?: number;
}

export type UsageLimits = ReadonlyMap<string, UsageLimit>;

export const USAGE_LIMIT_TYPES = ['@runner:limited', '@runner:restored'] satisfies SessionFact['type'][];

/** A CLI that is still limited says so at once, so the other sessions follow a first run that has lasted this long. */
export const TRIAL_MS = 10_000;

const FIRST_BACKOFF_MS = 60_000;
/** The first backoff after a runner has named a reset that is already past. */
const STALE_RESET_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 30 * 60_000;

export function evolveLimits(limits: UsageLimits, fact: SessionFact & { time: string }): UsageLimits {
  if (!('runner' in fact.data) || fact.type === 'session:parked') return limits;
  const { runner } = fact.data;
  const [next, limit] = [new Map(limits), limits.get(runner)];
  if (fact.type === '@runner:limited')
    next.set(runner, { until: Date.parse(fact.data.until), inARow: fact.data.inARow });
  else if (fact.type === '@runner:restored') next.delete(runner);
  else if (limit && limit.triedAt === undefined)
    next.set(runner, { ...limit, triedAt: Date.parse(fact.time) });
  else return limits;
  return next;
}

export function runnerAvailableAt(limit: UsageLimit | undefined): number {
  if (!limit) return 0;
  return limit.triedAt === undefined ? limit.until : limit.triedAt + TRIAL_MS;
}

export function learnFromRun(
  limits: UsageLimits,
  { session, run }: SessionState,
  outcome: Outcome,
  now: number,
): SessionChange | undefined {
  const { runner = '' } = session;
  const earlier = limits.get(runner);
  const data = { ...identityOf(session), runner };
  if (outcome.postponed) {
    const { until, inARow } = nextLimit(earlier, resetTimeIn(outcome, now), now);
    return {
      type: '@runner:limited',
      data: { ...data, until: new Date(until).toISOString(), inARow },
    };
  }
  const wasStopped = outcome.status === 'cancelled' || outcome.status === 'interrupted';
  return earlier && run && !wasStopped && Date.parse(run.startedAt) >= earlier.until
    ? { type: '@runner:restored', data }
    : undefined;
}

function nextLimit(earlier: UsageLimit | undefined, reset: number | undefined, now: number): UsageLimit {
  const ahead = reset !== undefined && reset > now ? reset : undefined;
  // Runs that were under way together meet the same limit, which counts once.
  if (earlier && earlier.until > now) return { until: ahead ?? earlier.until, inARow: earlier.inARow };
  const inARow = earlier && now - earlier.until < LONGEST_BACKOFF_MS ? earlier.inARow + 1 : 1;
  const first = reset === undefined ? FIRST_BACKOFF_MS : STALE_RESET_BACKOFF_MS;
  return { until: ahead ?? now + Math.min(first * 2 ** (inARow - 1), LONGEST_BACKOFF_MS), inARow };
}

function resetTimeIn({ output, retryAfter }: Outcome, now: number): number | undefined {
  const until = isJsonObject(output?.usageLimit) ? output.usageLimit.until : undefined;
  if (typeof until === 'string') return Date.parse(until);
  return retryAfter === undefined ? undefined : now + retryAfter;
}
