import type { CostShare, Report } from '#attention/api';
import { taskNamedIn, usageOf } from '#contracts';
import type { RunResult, SessionEnd, SessionFact, SessionIdentity } from './session-facts.js';

export type Costs = Pick<Report, 'cost' | 'costIsPartial' | 'costs'>;

/** `time` is when the run ended, or now for one that is under way. */
type Run = { time: string; data: SessionIdentity & RunResult };

/** A run counts on the day on which it ended, since that is when its CLI reports. */
export function costsOf(facts: (SessionFact & { time: string })[], underWay: Run[] = []): Costs {
  const runs = [...facts.filter(endsRun), ...underWay].map(({ data, time }: Run) => {
    const { costUsd, partial = false } = usageOf(data);
    const names = { day: localDay(time), role: data.role, task: taskNamedIn(data), all: '' };
    return { ...names, cost: costUsd ?? 0, costIsPartial: partial || costUsd === undefined };
  });
  const sharesBy = (key: 'day' | 'role' | 'task' | 'all'): CostShare[] => {
    const shares = new Map<string, CostShare>();
    for (const { [key]: name, cost, costIsPartial } of runs) {
      if (name === undefined) continue;
      const sum = shares.get(name) ?? { cost: 0, costIsPartial: false };
      shares.set(name, { name, cost: sum.cost + cost, costIsPartial: sum.costIsPartial || costIsPartial });
    }
    return [...shares.values()];
  };
  const dearestFirst = (a: CostShare, b: CostShare): number => b.cost - a.cost;
  const { cost, costIsPartial } = sharesBy('all')[0] ?? { cost: 0, costIsPartial: false };
  return {
    cost,
    costIsPartial,
    costs: {
      byDay: sharesBy('day'),
      byRole: sharesBy('role').sort(dearestFirst),
      byTask: sharesBy('task').sort(dearestFirst),
    },
  };
}

/** A run that lost its worker has no output, but may have cost something. */
function endsRun({ type, data }: SessionFact): boolean {
  const { output, lost } = data as SessionEnd['data'];
  return type === '@session:run-ended' || output !== undefined || lost !== undefined;
}

/** Such as 2030-01-31, in the server's time zone, which `limits.dailyCost` also goes by. */
function localDay(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
