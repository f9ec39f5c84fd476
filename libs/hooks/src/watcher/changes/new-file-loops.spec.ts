import { expect, it } from '@jest/globals';
import type { Cause } from '#contracts';
import { NewFileLoops } from './new-file-loops.js';
import type { Run, Write } from './new-file-loops.js';

const [SETTLE, STEP, LIMIT] = [200, 50, 10];

/** Plays a watcher and a hook that takes `duration`, for ten minutes. The hook writes `children` files, `at` into each run. */
function simulate(outside: number[], { duration = 100, children = 0, at = 0 }) {
  const loops = new NewFileLoops();
  const runs: Run[] = [];
  let count = 0;
  const file = (time: number): Write => ({ subject: `file-${count++}`, time, isNew: true });
  let pending = outside.map(file);
  let [skipped, longestDelay] = [0, 0];
  for (let now = 0; now < 600_000 && pending.length > 0; now += STEP) {
    const due = pending.filter(({ time }) => time + SETTLE <= now);
    if (due.length === 0) continue;
    const seen = runs.map((run) => ({ ...run, to: run.to > now ? Infinity : run.to }));
    for (const [subject, cause] of loops.attribute(due, seen, now - SETTLE)) {
      if (cause === 'held') continue;
      longestDelay = Math.max(
        longestDelay,
        now - (due.find((write) => write.subject === subject)?.time ?? 0),
      );
      pending = pending.filter((write) => write.subject !== subject);
      const chaindepth = (cause?.chaindepth ?? 0) + 1;
      if (chaindepth > LIMIT) {
        skipped++;
        continue;
      }
      runs.push({ subject, from: now, to: now + duration, cause: { chaindepth } as Cause });
      pending.push(...Array.from({ length: children }, () => file(now + at)));
    }
  }
  return { ran: runs.length, skipped, pending: pending.length, longestDelay };
}

it.each([
  { duration: 30, at: 10 },
  { duration: 3000, at: 10 },
  { duration: 3000, at: 2900 },
])('brings a hook that makes a file on each run to the limit: %j', (hook) => {
  expect(simulate([0], { ...hook, children: 1 })).toMatchObject({ ran: LIMIT + 2, skipped: 1, pending: 0 });
});

it.each([50, 100, 300, 1000, 5000].flatMap((pause) => [30, 250, 2000, 20_000].map((ms) => [pause, ms])))(
  'skips none of the files that another program writes every %i ms, for a hook of %i ms',
  (pause, duration) => {
    const times = Array.from({ length: 60 }, (_, index) => index * pause);
    const { longestDelay, ...counts } = simulate(times, { duration });
    expect(counts).toEqual({ ran: 60, skipped: 0, pending: 0 });
    expect(longestDelay).toBeLessThan(duration + 3 * (pause + SETTLE));
  },
);
