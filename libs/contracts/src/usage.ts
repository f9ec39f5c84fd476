import type { Session } from './session-views.js';

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount < 0.1 ? 4 : 2)}`;
}

/** What a session's CLI reported that it used. Each reports only some of these. */
export function usageOf({
  output,
}: Session): Partial<Record<'inputTokens' | 'outputTokens' | 'costUsd' | 'premiumRequests', number>> {
  return (output?.usage ?? {}) as Record<string, number>;
}
