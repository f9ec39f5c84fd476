import { questionAdvice, roleOf, runnerAdvice, runnerOf } from '#contracts';
import type { Config, WaitReason } from '#contracts';
import { remainingBudget, exceededLimit } from './budget.js';
import type { Spent } from './budget.js';
import { identityOf } from './session-facts.js';
import type { SessionChange, SessionStart } from './session-facts.js';
import type { SessionState } from './session.js';
import { runnerAvailableAt } from './usage-limits.js';
import type { UsageLimits } from './usage-limits.js';

/** Times are epoch milliseconds. */
export interface RunConditions {
  config: Config;
  now: number;
  tomorrow: number;
  spent: Spent;
  limits: UsageLimits;
  predecessor?: string;
}

export interface RunPlan {
  /** A fact to record first, after which the session is looked at again. */
  change?: SessionChange;
  runner?: string;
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
  if (!over) return planOnRunner(state, start, conditions);
  const { reason, budget } = over;
  const until = budget === 'day' ? new Date(tomorrow).toISOString() : undefined;
  if (session.status !== 'held' || session.until !== until)
    return { change: { type: 'session:held', data: { ...identity, reason, until } } };
  return { notBefore: tomorrow, waitsFor: { code: 'retry', text: reason } };
}

/** In order of preference. A call that names its runner has no fallback. */
export function runnersFor({ role, call }: SessionStart['data'], config: Config): string[] {
  const own = runnerOf(config, role, call?.runner);
  const { fallback } = roleOf(config, role);
  if (!own) return [];
  return fallback !== undefined && call?.runner === undefined && runnerOf(config, role, fallback)
    ? [own.name, fallback]
    : [own.name];
}

function planOnRunner(
  { session }: SessionState,
  start: SessionStart['data'],
  { config, now, spent, limits }: RunConditions,
): RunPlan {
  const identity = identityOf(session);
  const runners = runnersFor(start, config).map((name) => {
    const limit = limits.get(name);
    return {
      name,
      from: Math.max(runnerAvailableAt(limit), now),
      isLimited: limit !== undefined && limit.until > now,
    };
  });
  const [first] = runners.toSorted((a, b) => a.from - b.from);

  if (first?.isLimited && runners.every(({ isLimited }) => isLimited)) {
    const until = new Date(first.from).toISOString();
    const reason = `runner ${first.name} is at its usage limit until ${until}`;
    if (session.status !== 'parked' || session.until !== until)
      return { change: { type: 'session:parked', data: { ...identity, runner: first.name, reason, until } } };
    return { notBefore: first.from, waitsFor: { code: 'retry', text: reason } };
  }
  if (session.status !== 'waiting') return { change: { type: '@session:requeued', data: identity } };
  // A call with no runner runs, and fails with advice, as its action must not wait for a change of settings.
  if (!first) return start.call ? {} : { lacks: runnerAdvice(session.role) };
  if (first.from === now) return { runner: first.name, budgetUsd: remainingBudget(spent, config.limits) };
  const text = `for another session to show that the usage limit of runner ${first.name} is over`;
  return { notBefore: first.from, waitsFor: { code: 'order', text } };
}
