import { describeCost, dollars } from '#contracts';
import type { WorkerStatus } from '#contracts';
import type { Trace } from '#history/api';
import type { ChainBranch, PlanGraph } from '#tasks/api';

/** What the CLI and the dashboard both work out from the API's answers. */

export { RUNNER_TROUBLE_WORDS } from '#contracts';

/** The report's lists of tasks that have finished without landing. */
export function describeBranch({ name, tasks, isFailing }: ChainBranch): string {
  return `${name} has ${counted(tasks.length, 'task')} to land, and ${isFailing ? 'fails verify so far' : 'passes verify'}`;
}

export const OTHER_ENDINGS = ['reverted', 'unchanged', 'cancelled', 'done'] as const;

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: number, noun: string, digits = String(count)): string {
  return `${digits} ${noun}${count === 1 ? '' : 's'}`;
}

export function shortHash(commit: string): string {
  return commit.slice(0, 8);
}

export function costText({
  cost,
  costIsPartial,
}: {
  cost: number;
  costIsPartial: boolean;
}): string | undefined {
  return describeCost({ usd: cost, atLeast: costIsPartial });
}

/** A plan's tasks in waves: each wave follows only earlier ones, so its tasks can run at the same time. */
export function wavesOf({ items }: PlanGraph): PlanGraph['items'][] {
  const waves: PlanGraph['items'][] = [];
  for (let left = items.filter(({ status }) => status !== 'cancelled'); left.length > 0;) {
    const open = new Set(left.map(({ subject }) => subject));
    const free = left.filter(({ after }) => !after.some((subject) => open.has(subject)));
    // Tasks that wait for each other make the last wave.
    const wave = free.length > 0 ? free : left;
    waves.push(wave);
    left = left.filter((item) => !wave.includes(item));
  }
  return waves;
}

export function traceTotals({ items, costUsd, atLeast, pruned }: Trace): string[] {
  return [
    ...['event', 'execution', 'session'].map((kind) =>
      counted(items.filter((node) => node.kind === kind).length, kind),
    ),
    ...(pruned ? [`${counted(pruned, 'execution')} pruned`] : []),
    ...(costUsd === undefined ? [] : [dollars(costUsd, atLeast)]),
  ];
}

export function describeChange({
  change,
  version,
  switched,
}: {
  change: string;
  version?: number;
  switched?: string;
}): string {
  return version === undefined ? change : `version ${version}${switched ? `, ${switched}` : ''}`;
}

type ImportResult = 'created' | 'updated' | 'unchanged' | 'refused';

export function describeImport(items: { result: ImportResult }[]): string {
  const count = (...results: ImportResult[]): number =>
    items.filter(({ result }) => results.includes(result)).length;
  const [changed, unchanged] = [count('created', 'updated'), count('unchanged')];
  if (changed > 0)
    return `Imported ${changed} of ${items.length}${unchanged > 0 ? `; ${unchanged} unchanged` : ''}`;
  return `Nothing imported: ${unchanged} unchanged, ${count('refused')} refused`;
}

export function machineText({ machine, remote }: WorkerStatus): string {
  return remote ? `${machine} (remote)` : machine;
}

export function runningText({ label, subject }: WorkerStatus['running'][number]): string {
  return subject === undefined ? label : `${label} on ${subject}`;
}
