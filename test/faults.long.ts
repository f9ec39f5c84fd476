import { expect, it, jest } from '@jest/globals';
import { FAULTS } from './faults/faults.js';
import type { FaultName } from './faults/faults.js';
import { runWithFaults } from './faults/run.js';

const seed = Number(process.env.SEED ?? 1);
const events = 5000;
const report = (line: string) => process.stderr.write(`${line}\n`);

jest.setTimeout(900_000);

it(`keeps its promises through every fault, with seed ${seed}`, async () => {
  const each = (Object.keys(FAULTS) as FaultName[]).filter((name) => name !== 'kill up');
  expect(
    await runWithFaults({ mode: 'distributed', events, faults: [...each, ...each], seed, report }),
  ).toEqual([]);
});

it(`keeps its promises through kills of the one process, with seed ${seed}`, async () => {
  const faults = Array<FaultName>(12).fill('kill up');
  expect(await runWithFaults({ mode: 'embedded', events, faults, seed, report })).toEqual([]);
});

it("fails when the dispatcher's catch-up is broken", async () => {
  const env = { NODE_OPTIONS: `--import=${new URL('faults/broken-catch-up.mjs', import.meta.url).href}` };
  const found = await runWithFaults({
    mode: 'distributed',
    events: 400,
    faults: ['kill the active dispatcher'],
    seed,
    env,
  });
  report(`with the catch-up broken, the checker found ${found.length} violations, such as: ${found[0]}`);
  expect(found).toContainEqual(expect.stringMatching(/^execution trail for parcel-\d+ exists 0 times$/));
  expect(found).toContainEqual(expect.stringMatching(/^moved file \d+ exists 0 times$/));
});
