import type { AttemptRun } from './api/views.js';
import type { ExecutionFact } from './execution.js';

export function attemptsAt(action: number, history: (ExecutionFact & { time: string })[]): AttemptRun[] {
  const attempts = new Map<number, AttemptRun>();
  for (const { time, ...fact } of history) {
    if (fact.type === '@action:claimed' && fact.data.action === action)
      attempts.set(fact.data.attempt, { status: 'running', worker: fact.data.worker, startedAt: time });
    const result = 'result' in fact.data ? fact.data.result : undefined;
    const claimed = result?.action === action && attempts.get(result.attempt);
    if (!claimed) continue;
    const { status, output, error } = result;
    attempts.set(result.attempt, { ...claimed, status, output, error, completedAt: time });
  }
  return [...attempts.values()];
}
