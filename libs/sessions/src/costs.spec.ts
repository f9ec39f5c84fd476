import { expect, it } from '@jest/globals';
import type { JsonObject } from '#contracts';
import { costsOf } from './costs.js';

const ended = (day: number, role: string, taskId: string | undefined, output?: JsonObject) => ({
  type: 'session:completed' as const,
  time: new Date(2030, 0, day, 23, 59).toISOString(),
  data: { sessionId: 's', role, taskId, output },
});

it('adds up runs by local day, role and task, and says which sums are incomplete', () => {
  const { cost, costIsPartial, costs } = costsOf([
    ended(1, 'review', 'a', { usage: { costUsd: 1 } }),
    ended(2, 'impl', 'b', { usage: { costUsd: 4 } }),
    ended(2, 'impl', undefined, { stdout: 'It reported no cost.' }),
    ended(3, 'never-ran', 'c'),
  ]);
  expect([cost, costIsPartial]).toEqual([5, true]);
  expect(Object.values(costs).map((shares) => shares.map((share) => Object.values(share).join(' ')))).toEqual(
    [
      ['2030-01-01 1 false', '2030-01-02 4 true'],
      ['impl 4 true', 'review 1 false'],
      ['b 4 false', 'a 1 false'],
    ],
  );
});

it('is incomplete after a run whose worker died, whether the session failed or went on', () => {
  const paid = ended(1, 'impl', 'a', { usage: { costUsd: 1 } });
  const { time, data } = ended(1, 'impl', 'a');
  const totals = [
    costsOf([paid, { type: 'session:failed', time, data: { ...data, lost: 'worker' } }]),
    costsOf([paid, { type: '@session:run-ended', time, data: { ...data, cause: 'retry' } }]),
  ];
  for (const total of totals) expect(total).toMatchObject({ cost: 1, costIsPartial: true });
});
