import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { FAULTS, oneOf } from './faults.js';
import type { FaultName } from './faults.js';
import type { System } from './system.js';

/** The mean time from the start of one fault to the start of the next. */
const GAP_MS = 900;
const AT_ONCE = 4;

/** `count` faults for a redundant system. Each 200 have every kind at its share, in an order that the seed decides. */
export function mixOfFaults(count: number, seed: number): FaultName[] {
  const round = Object.entries(FAULTS).flatMap(([name, { share }]) =>
    Array<FaultName>(share).fill(name as FaultName),
  );
  const orders = fc.noBias(fc.shuffledSubarray(round, { minLength: round.length }));
  return fc
    .sample(orders, { seed, numRuns: Math.ceil(count / round.length) })
    .flat()
    .slice(0, count);
}

/**
 * Lets the faults strike in order. They overlap, but one whose part is still struck waits, and later ones pass it.
 * `onEnd` is called for each when its part is back.
 */
export async function strikeAll(
  system: System,
  names: FaultName[],
  seed: number,
  onEnd: (name: FaultName, part: string, began: Date) => void,
): Promise<void> {
  const draw = fc.noBias(fc.nat({ max: 999 }));
  const waiting = fc
    .sample(fc.tuple(draw, draw, draw), { seed, numRuns: names.length })
    .map(([where, chance, when], index) => {
      const name = names[index] as FaultName;
      return { name, part: oneOf(FAULTS[name].parts, where), chance, delay: GAP_MS - 500 + when };
    });
  const underWay = new Map<string, Promise<void>>();
  const failures: Error[] = [];

  while (waiting.length > 0 && failures.length === 0) {
    system.requireNoCrash();
    const index = underWay.size < AT_ONCE ? waiting.findIndex(({ part }) => !underWay.has(part)) : -1;
    const [next] = index < 0 ? [] : waiting.splice(index, 1);
    if (!next) {
      await Promise.race(underWay.values());
      continue;
    }
    const { name, part, chance, delay } = next;
    await sleep(delay);
    const began = new Date();
    const strike = async () => {
      await FAULTS[name].strike(system, part, chance);
      onEnd(name, part, began);
    };
    underWay.set(
      part,
      strike()
        .catch((cause: unknown) => void failures.push(new Error(`could not ${name}`, { cause })))
        .finally(() => underWay.delete(part)),
    );
  }
  await Promise.all(underWay.values());
  system.requireNoCrash();
  if (failures[0]) throw failures[0];
}
