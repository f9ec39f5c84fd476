import { expect, it, jest } from '@jest/globals';
import type { FaultName } from './faults/faults.js';
import { runWithFaults } from './faults/run.js';
import { mixOfFaults } from './faults/strikes.js';

/** `SEED` may list several seeds with commas, and `FAULTS` is the number of faults for each. */
const seeds = (process.env.SEED ?? '1').split(',').map((text) => wholeNumber('SEED', text));
const count = wholeNumber('FAULTS', process.env.FAULTS ?? '200');
const report = (line: string) => process.stderr.write(`${line}\n`);
const load = { eventsPerSecond: 3, tasks: Infinity, report };

function wholeNumber(name: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text.trim())) throw new Error(`${name} takes whole numbers from 1, not "${text}"`);
  return Number(text);
}

jest.setTimeout(900_000 + count * 5000);

it.each(seeds)(`keeps its promises on a cluster through ${count} faults, with seed %d`, async (seed) => {
  const faults = mixOfFaults(count, seed);
  const { found, evidence } = await runWithFaults({
    mode: 'distributed',
    isRedundant: true,
    faults,
    seed,
    ...load,
  });
  expect(found).toEqual([]);
  // A run in which no work got through would show nothing.
  expect(evidence.history.filter(({ isUsers }) => !isUsers).length).toBeGreaterThan(count / 50);
});

it.each(seeds)('keeps its promises through kills of the one process, with seed %d', async (seed) => {
  const faults = Array<FaultName>(12).fill('kill up');
  expect((await runWithFaults({ mode: 'embedded', faults, seed, ...load })).found).toEqual([]);
});

it("fails when the dispatcher's catch-up is broken", async () => {
  const env = { NODE_OPTIONS: `--import=${new URL('faults/broken-catch-up.mjs', import.meta.url).href}` };
  const { found } = await runWithFaults({
    mode: 'distributed',
    isRedundant: true,
    faults: ['kill the active dispatcher'],
    seed: 1,
    eventsPerSecond: 10,
    env,
  });
  report(`with the catch-up broken, the checker found ${found.length} violations, such as: ${found[0]}`);
  expect(found).toContainEqual(expect.stringMatching(/^execution trail for parcel-\d+ exists 0 times$/));
  expect(found).toContainEqual(expect.stringMatching(/^moved file \d+ exists 0 times$/));
});
