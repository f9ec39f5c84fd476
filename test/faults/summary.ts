import type { Evidence, Raw } from './evidence.js';

interface Outcome {
  seed: number;
  struck: { name: string }[];
  evidence: Evidence;
  /** The tasks that needed a person, each with why. */
  helped: string[];
  /** What the user did in git. */
  did: string[];
  found: string[];
}

/** What a run prints: its seed, its faults by kind, and the work that got done. */
export function summary({ seed, struck, evidence, helped, did, found }: Outcome): string {
  const { events, parcels, tasks, tips, period } = evidence;
  const count = (type: string, where: (event: Raw) => unknown = () => true) =>
    events.filter((event) => event.type === type && where(event)).length;
  const kinds = [...new Set(struck.map(({ name }) => name))].sort();
  const lost = count('session:failed', ({ data }) => data.lost);
  const early = count('task:landed', ({ time }) => Date.parse(time) < period[1]);
  return [
    `seed ${seed}: ${struck.length} faults in ${Math.round((period[1] - period[0]) / 1000)} s, ${found.length} violations`,
    ...kinds.map(
      (kind) => `${String(struck.filter(({ name }) => name === kind).length).padStart(4)} ${kind}`,
    ),
    `${parcels.length} events and ${count('schedule:due')} due times`,
    `${count('@execution:triggered')} executions, of which ${count('execution:interrupted')} were interrupted`,
    `${tasks.length} tasks: ${count('task:landed')} landed in ${tips.filter(({ isUsers }) => !isUsers).length - 1} moves of the target (${early} before the last fault), ` +
      `${count('task:reverted')} reverted, ${count('task:cancelled')} cancelled, ${count('task:rejected')} rejections`,
    `${count('session:created')} sessions: ${count('session:created', ({ data }) => data.retryOf)} were retries, ${lost} lost their worker`,
    `the user read ${evidence.readings.length} reports, and did: ${[...new Set(did)].map((act) => `${act} ${did.filter((each) => each === act).length}`).join(', ')}`,
    `${helped.length} times a task needed a person`,
    ...helped.map((line) => `  ${line}`),
  ].join('\n  ');
}
