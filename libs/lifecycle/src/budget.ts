import type { Config } from '#contracts';
import type { SessionFact } from './session.js';

/** What the agents of one root event have used since that event, or since a person last released them. */
export interface Spending {
  starts: number;
  /** In US dollars, as far as their CLIs report it. */
  cost: number;
}

export const NOTHING_SPENT: Spending = { starts: 0, cost: 0 };

export const SPENDING_TYPES = [
  'session:started',
  'session:completed',
  'session:failed',
  'session:cancelled',
  'session:released',
] satisfies SessionFact['type'][];

export function spend({ starts, cost }: Spending, { type, data }: SessionFact): Spending {
  if (type === 'session:released') return NOTHING_SPENT;
  const usage = 'output' in data ? (data.output?.usage as { costUsd?: number } | undefined) : undefined;
  return { starts: starts + Number(type === 'session:started'), cost: cost + (usage?.costUsd ?? 0) };
}

/** Why no further agent may start. A cost is known only when its session ends, so running sessions can overshoot. */
export function overspent(
  { starts, cost }: Spending,
  { agentStarts, agentCost }: Config['limits'],
): string | undefined {
  if (starts >= agentStarts) return `its root event has started ${starts} agents (limits.agentStarts)`;
  if (cost >= (agentCost ?? Infinity))
    return `the agents of its root event have cost $${cost.toFixed(2)} (limits.agentCost)`;
  return undefined;
}
