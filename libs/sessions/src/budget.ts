import { dollars, usageOf } from '#contracts';
import type { Config } from '#contracts';
import type { SessionFact } from './session-facts.js';

/** The spending of one root event, or of one day. A person's release starts the count anew. */
export interface Spending {
  starts: number;
  /** In US dollars, as far as the agents' CLIs report it. */
  cost: number;
}

export type Spent = Record<'root' | 'day', Spending>;

export const NOTHING_SPENT: Spending = { starts: 0, cost: 0 };

export const SPENDING_TYPES = [
  'session:started',
  '@session:run-ended',
  'session:completed',
  'session:failed',
  'session:cancelled',
  'session:released',
] satisfies SessionFact['type'][];

export function spend(spent: Spending, { type, data }: SessionFact, budget: keyof Spent): Spending {
  if (type === 'session:released') return (data.daily ? 'day' : 'root') === budget ? NOTHING_SPENT : spent;
  const { costUsd = 0 } = 'output' in data ? usageOf(data) : {};
  return { starts: spent.starts + Number(type === 'session:started'), cost: spent.cost + costUsd };
}

/** A session's later runs are no new starts. */
export function exceededLimit(
  { root, day }: Spent,
  { agentStarts, agentCost = Infinity, dailyCost = Infinity }: Config['limits'],
  hasStarted: boolean,
): { budget: keyof Spent; reason: string } | undefined {
  if (!hasStarted && root.starts >= agentStarts)
    return {
      budget: 'root',
      reason: `its root event has started ${root.starts} agents (limits.agentStarts)`,
    };
  if (root.cost >= agentCost) {
    const reason = `the agents of its root event have cost ${dollars(root.cost)} (limits.agentCost)`;
    return { budget: 'root', reason };
  }
  if (day.cost >= dailyCost)
    return { budget: 'day', reason: `today's agents have cost ${dollars(day.cost)} (limits.dailyCost)` };
  return undefined;
}

/** The sessions that draw on one budget. */
export interface Sharers {
  /** What each run that is under way was given. */
  given: number[];
  /** How many runs are likely to be under way together. */
  expected: number;
}

/**
 * A run's share of what is neither spent nor given to a run under way. No run gets it all, since the next may be one
 * that this run waits for. A run that uses up its share goes on with another.
 */
export function budgetOfRun(
  spent: Spent,
  sharers: Record<keyof Spent, Sharers>,
  { agentCost = Infinity, dailyCost = Infinity }: Config['limits'],
): number | undefined {
  const shareOf = (budget: keyof Spent, limit: number): number => {
    const { given, expected } = sharers[budget];
    const free = given.reduce((left, each) => left - each, limit - spent[budget].cost);
    return free / Math.max(expected - given.length, given.length + 1, 2);
  };
  const share = Math.min(shareOf('root', agentCost), shareOf('day', dailyCost));
  // Rounding to a millionth of a dollar hides the error of binary fractions, and never gives zero.
  return share === Infinity ? undefined : Math.max(Number(share.toFixed(6)), 0.000001);
}
