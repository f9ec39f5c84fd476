import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { HooklineError } from '#contracts';
import type { Fact } from '#contracts';
import { Database, EventStore } from '#engine/store';
import { deciderOnHistory } from '../decider.js';
import { CommandRunner } from './command-runner.js';
import { Snapshots } from './snapshots.js';
import { StreamVersions } from './stream-versions.js';

/** These are of a decider that is not cached. Those of boards, which are, are in `transitions.spec.ts`. */

type Booked = Fact<'seat:booked', { seat: number }>;

const SEATS = deciderOnHistory<{ seats: number }, Booked, string>((history, { seats }) => {
  if (history.length >= seats) throw new HooklineError('conflict', 'it is full');
  const seat = history.length + 1;
  return { facts: [{ type: 'seat:booked', data: { seat } }], answer: `seat ${seat}` };
});

const dataDir = mkdtempSync(join(tmpdir(), 'hookline-runner-'));
let store: EventStore;

const orchestrator = () => new CommandRunner(store, new Snapshots(store, new StreamVersions(store)));

beforeAll(async () => {
  store = new EventStore(await Database.open({ dataDir }, 'hookline', () => undefined));
});

afterAll(async () => {
  await store.database.close();
  rmSync(dataDir, { recursive: true });
});

it("runs one stream's commands in turn, each on what the one before has committed", async () => {
  const runner = orchestrator();
  const book = () => runner.run(SEATS, {}, { stream: 'bus/turns', gather: () => ({ seats: 2 }) });
  expect(await Promise.allSettled([book(), book(), book()])).toMatchObject([
    { value: { answer: 'seat 1' } },
    { value: { answer: 'seat 2' } },
    { reason: { message: 'it is full' } },
  ]);
});

it('gathers and decides again when another orchestrator has moved the stream', async () => {
  const stream = 'bus/rivals';
  const seen: number[] = [];
  const { answer } = await orchestrator().run(
    SEATS,
    {},
    {
      stream,
      gather: async (history) => {
        if (seen.push(history.length) === 1)
          await orchestrator().run(SEATS, {}, { stream, gather: () => ({ seats: 9 }) });
        return { seats: 9 };
      },
    },
  );
  expect([seen, answer]).toEqual([[0, 1], 'seat 2']);
});

it.each([
  ['append more', 'bus/first', { seats: 9 }],
  ['be refused', 'bus/first', { seats: 1 }],
  ['do nothing', 'bus/first', undefined],
  ['start another stream', 'bus/other', { seats: 9 }],
])(
  'gives a repeat the first receipts and no answer, although it would now %s',
  async (_, stream, command) => {
    const [runner, caller] = [orchestrator(), { commandId: 'key' }];
    const first = await runner.run(SEATS, caller, { stream: 'bus/first', gather: () => ({ seats: 9 }) });
    const repeat = await runner.run(SEATS, caller, { stream, gather: () => command, opens: true });
    expect([repeat.receipts, repeat.answer]).toEqual([
      [{ ...first.receipts[0], duplicate: true }],
      undefined,
    ]);
    expect(await store.readStreams('bus/first', 'bus/other')).toHaveLength(1);
    expect(await store.openStreams()).toEqual([]);
  },
);
