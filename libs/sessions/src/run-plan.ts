import {
  isSameAgent,
  questionAdvice,
  roleOf,
  RUNNER_TROUBLE_WORDS,
  runnerAdvice,
  runnerOf,
} from '#contracts';
import type { Config, WaitReason } from '#contracts';
import { budgetOfRun, exceededLimit } from './budget.js';
import type { Sharers, Spent } from './budget.js';
import { identityOf } from './session-facts.js';
import type { RunnerScope, SessionChange, SessionStart } from './session-facts.js';
import type { SessionState } from './session.js';
import { limitsOn, runnerAvailableAt } from './usage-limits.js';
import type { UsageLimit, UsageLimits } from './usage-limits.js';

/** Times are epoch milliseconds. */
export interface RunConditions {
  config: Config;
  now: number;
  tomorrow: number;
  spent: Spent;
  sharers: Record<keyof Spent, Sharers>;
  limits: UsageLimits;
  predecessor?: string;
}

export interface RunPlan {
  /** A fact to record first, after which the session is looked at again. */
  change?: SessionChange;
  runner?: string;
  model?: string;
  budgetUsd?: number;
  notBefore?: number;
  waitsFor?: WaitReason;
  lacks?: string;
}

export function planRun(
  state: SessionState,
  start: SessionStart['data'],
  conditions: RunConditions,
): RunPlan {
  const { session } = state;
  const { config, tomorrow, spent, predecessor } = conditions;
  const identity = identityOf(session);
  if (session.question) return { waitsFor: { code: 'retry', text: questionAdvice(session.question) } };
  if (predecessor !== undefined)
    return { waitsFor: { code: 'order', text: `for session ${predecessor}, which it replaces, to end` } };
  if (session.status === 'held' && session.until === undefined) return { lacks: session.waiting };

  const over = exceededLimit(spent, config.limits, session.startedAt !== undefined);
  if (!over) return waitForCheckout(state, conditions) ?? planOnRunner(state, start, conditions);
  const { reason, budget } = over;
  const until = budget === 'day' ? new Date(tomorrow).toISOString() : undefined;
  if (session.status !== 'held' || session.until !== until)
    return { change: { type: 'session:held', data: { ...identity, reason, until } } };
  return { notBefore: tomorrow, waitsFor: { code: 'retry', text: reason } };
}

/** In order of preference. A call that names its runner has no fallback. */
export function runnersFor({ role, call }: SessionStart['data'], config: Config): RunnerScope[] {
  const own = runnerOf(config, role, call?.runner);
  if (!own) return [];
  const { fallback, model: usual } = roleOf(config, role);
  const model = call?.model ?? usual;
  const other =
    fallback === undefined || call?.runner !== undefined ? undefined : runnerOf(config, role, fallback);
  return [
    { runner: own.name, model },
    ...(other ? [{ runner: other.name, model: isSameAgent(own, other) ? model : undefined }] : []),
  ];
}

export function describeLimit({ runner, model, cause }: UsageLimit): string {
  return `${runner} ${RUNNER_TROUBLE_WORDS[cause]}${model === undefined ? '' : ` for model ${model}`}`;
}

function waitForCheckout(
  { session, checkoutTrouble }: SessionState,
  { config, now }: RunConditions,
): RunPlan | undefined {
  const { until, setup, error } = checkoutTrouble ?? {};
  if (until === undefined || Date.parse(until) <= now || setup !== config.worktree.setup) return undefined;
  const reason = `its checkout cannot be made: ${error}`;
  if (session.status !== 'parked' || session.until !== until)
    return {
      change: { type: 'session:parked', data: { ...identityOf(session), cause: 'checkout', reason, until } },
    };
  return {
    notBefore: Date.parse(until),
    waitsFor: { code: 'retry', text: `${reason}; it is tried again at ${until}` },
  };
}

function planOnRunner(
  { session }: SessionState,
  start: SessionStart['data'],
  { config, now, spent, sharers, limits }: RunConditions,
): RunPlan {
  const identity = identityOf(session);
  const runners = runnersFor(start, config).map((scope) => {
    const met = limitsOn(limits, scope);
    const limit = met.find(({ until }) => until > now);
    return { scope, limit, from: Math.max(now, ...met.map(runnerAvailableAt)) };
  });
  const [first] = runners.toSorted((a, b) => a.from - b.from);

  if (first?.limit && runners.every(({ limit }) => limit)) {
    const { runner, cause } = first.limit;
    const until = new Date(first.from).toISOString();
    const reason = `runner ${describeLimit(first.limit)}`;
    if (session.status !== 'parked' || session.until !== until)
      return { change: { type: 'session:parked', data: { ...identity, runner, cause, reason, until } } };
    return {
      notBefore: first.from,
      waitsFor: { code: 'retry', text: `${reason}; it is tried again at ${until}` },
    };
  }
  if (session.status !== 'waiting') return { change: { type: '@session:requeued', data: identity } };
  // A call with no runner runs, and fails with advice, as its action must not wait for a change of settings.
  if (!first) return start.call ? {} : { lacks: runnerAdvice(session.role) };
  if (first.from === now) return { ...first.scope, budgetUsd: budgetOfRun(spent, sharers, config.limits) };
  const text = `for another session to show that runner ${first.scope.runner} works again`;
  return { notBefore: first.from, waitsFor: { code: 'order', text } };
}
