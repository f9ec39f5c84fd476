import { expect, it } from '@jest/globals';
import { runWithFaults } from './faults/run.js';

// The short form of `npm run test:faults`.

it('keeps its promises under load, through a killed worker and a wiped NATS', async () => {
  const faults = ['kill a command-worker', 'wipe NATS'] as const;
  expect(await runWithFaults({ mode: 'distributed', events: 150, faults: [...faults], seed: 1 })).toEqual([]);
});

it('keeps its promises under load, through a kill of the one process', async () => {
  expect(await runWithFaults({ mode: 'embedded', events: 75, faults: ['kill up'], seed: 1 })).toEqual([]);
});
