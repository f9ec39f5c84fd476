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

/** A session's later runs are no new starts. A cost is known only when its run ends, so parallel runs can overshoot. */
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

export function remainingBudget(
  { root, day }: Spent,
  { agentCost = Infinity, dailyCost = Infinity }: Config['limits'],
): number | undefined {
  const left = Math.min(agentCost - root.cost, dailyCost - day.cost);
  // Rounding up to a millionth of a dollar hides the error of binary fractions, and never gives zero.
  return left === Infinity ? undefined : Math.max(Number(left.toFixed(6)), 0.000001);
}
