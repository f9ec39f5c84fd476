import { isJsonObject, RUNNER_TROUBLE_WORDS } from '#contracts';
import type { Outcome, RunnerTrouble } from '#contracts';
import { blameOf, identityOf, isWithoutCheckout } from './session-facts.js';
import type { RunnerScope, SessionChange, SessionFact } from './session-facts.js';
import type { SessionState } from './session.js';

/**
 * What keeps a runner, or one of its models, from working. A limit is kept past its `until`, until a run shows that the
 * runner works. Times are epoch milliseconds.
 */
export interface UsageLimit extends RunnerScope {
  cause: RunnerTrouble;
  error?: string;
  since: string;
  until: number;
  inARow: number;
  triedAt?: number;
}

export type UsageLimits = ReadonlyMap<string, UsageLimit>;

export const USAGE_LIMIT_TYPES = ['@runner:limited', '@runner:restored'] satisfies SessionFact['type'][];

/** A CLI that is still limited says so at once, so the other sessions follow a first run that has lasted this long. */
export const TRIAL_MS = 10_000;

/** The model of a run that asks for none. */
const DEFAULT_MODEL = 'default';

const MINUTE_MS = 60_000;
/** The first and the longest wait, where the runner names no reset. */
const BACKOFF_MS: Record<RunnerTrouble, [number, number]> = {
  'usage-limit': [MINUTE_MS, 30 * MINUTE_MS],
  'signed-out': [10_000, 5 * MINUTE_MS],
  'no-credit': [10_000, 5 * MINUTE_MS],
  outage: [10_000, 5 * MINUTE_MS],
};
/** The first wait after a runner has named a reset that is already past. */
const STALE_RESET_BACKOFF_MS = 1000;
/** A limit that comes back later than this after its end is a new one. */
const FORGOTTEN_MS = 30 * MINUTE_MS;

export function evolveLimits(limits: UsageLimits, fact: SessionFact & { time: string }): UsageLimits {
  if (fact.type === '@runner:limited') {
    const { runner, model, cause, error, until, inARow } = fact.data;
    const key = keyOf(fact.data);
    const since = (inARow > 1 ? limits.get(key)?.since : undefined) ?? fact.time;
    return new Map(limits).set(key, { runner, model, cause, error, since, until: Date.parse(until), inARow });
  }
  if (fact.type === '@runner:restored')
    return new Map([...limits].filter(([key]) => key !== keyOf(fact.data)));
  if (fact.type !== 'session:started' && fact.type !== 'session:resumed') return limits;
  const triedAt = Date.parse(fact.time);
  return limitsOn(limits, fact.data)
    .filter((limit) => limit.triedAt === undefined)
    .reduce((next, limit) => new Map(next).set(keyOf(limit), { ...limit, triedAt }), limits);
}

/** The limits that a run on this runner and model meets, the one that ends last first. */
export function limitsOn(limits: UsageLimits, { runner, model = DEFAULT_MODEL }: RunnerScope): UsageLimit[] {
  return [{ runner }, { runner, model }]
    .flatMap((scope) => limits.get(keyOf(scope)) ?? [])
    .sort((a, b) => b.until - a.until);
}

export function runnerAvailableAt({ until, triedAt }: UsageLimit): number {
  return triedAt === undefined ? until : triedAt + TRIAL_MS;
}

export function learnFromRun(
  limits: UsageLimits,
  { session, run }: SessionState,
  outcome: Outcome,
  now: number,
): SessionChange[] {
  if (!run || outcome.status === 'cancelled' || outcome.status === 'interrupted') return [];
  const { runner = '' } = session;
  const [identity, blamed] = [identityOf(session), blameOf(outcome)];
  if (isWithoutCheckout(blamed)) return [];
  const disproved = limitsOn(limits, { runner, model: run.model }).filter(
    ({ until }) => Date.parse(run.startedAt) >= until,
  );
  const restored = ({ model }: UsageLimit): SessionChange => ({
    type: '@runner:restored',
    data: { ...identity, runner, model },
  });
  if (!('cause' in blamed)) return disproved.map(restored);

  const { cause } = blamed;
  const scope = { runner, model: blamed.on === 'model' ? (run.model ?? DEFAULT_MODEL) : undefined };
  const { until, inARow } = nextLimit(limits.get(keyOf(scope)), cause, resetTimeIn(outcome, now), now);
  const error = outcome.error?.replace(`it ${RUNNER_TROUBLE_WORDS[cause]}: `, '');
  const limit = { ...scope, cause, error, until: new Date(until).toISOString(), inARow };
  return [
    ...disproved.filter(({ model }) => model !== scope.model).map(restored),
    { type: '@runner:limited', data: { ...identity, ...limit } },
  ];
}

function keyOf({ runner, model }: RunnerScope): string {
  return JSON.stringify([runner, model]);
}

function nextLimit(
  earlier: UsageLimit | undefined,
  cause: RunnerTrouble,
  reset: number | undefined,
  now: number,
): Pick<UsageLimit, 'until' | 'inARow'> {
  const ahead = reset !== undefined && reset > now ? reset : undefined;
  // Runs that were under way together meet the same limit, which counts once.
  if (earlier && earlier.until > now) return { until: ahead ?? earlier.until, inARow: earlier.inARow };
  const inARow = earlier?.cause === cause && now - earlier.until < FORGOTTEN_MS ? earlier.inARow + 1 : 1;
  const [usual, longest] = BACKOFF_MS[cause];
  const first = reset === undefined ? usual : STALE_RESET_BACKOFF_MS;
  return { until: ahead ?? now + Math.min(first * 2 ** (inARow - 1), longest), inARow };
}

function resetTimeIn({ output, retryAfter }: Outcome, now: number): number | undefined {
  const until = isJsonObject(output?.usageLimit) ? output.usageLimit.until : undefined;
  if (typeof until === 'string') return Date.parse(until);
  return retryAfter === undefined ? undefined : now + retryAfter;
}
