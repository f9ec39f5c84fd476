import type { JsonObject } from './json.js';
import type { SessionStatus } from './session-statuses.js';

type WithOutput = { output?: JsonObject };

/** What an agent's CLI reported that it used. No CLI reports every field. */
export type Usage = Partial<
  Record<'inputTokens' | 'outputTokens' | 'costUsd' | 'premiumRequests', number>
> & {
  /** The run was cut short, so the figures are a lower bound. */
  partial?: true;
};

/** A total in US dollars. With `atLeast`, some part of it is not known. */
export type Cost = { usd: number; atLeast: boolean };

export function dollars(amount: number, atLeast = false): string {
  return `${atLeast ? 'at least ' : ''}$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

export function usageOf({ output }: WithOutput): Usage {
  return (output?.usage ?? {}) as Usage;
}

/** The sum is partial if only one of the runs reported a cost. */
export function addUsage(...runs: [WithOutput, WithOutput]): Usage | undefined {
  if (runs.every(({ output }) => output?.usage === undefined)) return undefined;
  const [first, second] = [usageOf(runs[0]), usageOf(runs[1])];
  const sum: Record<string, unknown> = { ...first, ...second };
  for (const [name, value] of Object.entries(first)) {
    const other = second[name as keyof Usage];
    if (typeof value === 'number' && typeof other === 'number') sum[name] = value + other;
  }
  const isPartial = (first.costUsd === undefined) !== (second.costUsd === undefined);
  return { ...sum, ...(isPartial && { partial: true }) };
}

/** A session's cost is unknown while it runs, if a run was cut short, and if its CLI reports none. */
export function costOf(sessions: (WithOutput & { status: SessionStatus; startedAt?: string })[]): Cost {
  const total = { usd: 0, atLeast: false };
  for (const session of sessions) {
    if (session.startedAt === undefined) continue;
    const { costUsd, partial } = usageOf(session);
    total.usd += costUsd ?? 0;
    total.atLeast ||= costUsd === undefined || partial === true || session.status === 'running';
  }
  return total;
}

export function describeCost({ usd, atLeast }: Cost): string | undefined {
  return usd === 0 ? undefined : dollars(usd, atLeast);
}
