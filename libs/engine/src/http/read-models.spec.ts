import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { openBus } from '#engine/bus';
import type { EventStore } from '#engine/store';
import { ReadModels } from './read-models.js';

/** A history of ten events, of which the read models hold five. */
async function behind() {
  const bus = await openBus(undefined, 'hookline', () => undefined);
  const checkpoint = jest.fn(() => Promise.resolve(5));
  const store = { head: () => Promise.resolve(10), checkpoint } as unknown as EventStore;
  const outcome = jest.fn();
  new ReadModels(store, bus).catchUp().then(() => outcome('caught up'), outcome);
  await jest.advanceTimersByTimeAsync(0);
  return { bus, checkpoint, outcome };
}

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

it("waits for the projector's signal that it has reached the head, and reads its checkpoint once", async () => {
  const { bus, checkpoint, outcome } = await behind();
  bus.signal('projected', 9);
  await jest.advanceTimersByTimeAsync(0);
  expect(outcome).not.toHaveBeenCalled();
  bus.signal('projected', 10);
  await jest.advanceTimersByTimeAsync(0);
  expect([outcome.mock.calls, checkpoint.mock.calls.length]).toEqual([[['caught up']], 1]);
});

it('goes by the checkpoint when the signal is lost', async () => {
  const { checkpoint, outcome } = await behind();
  checkpoint.mockResolvedValue(10);
  await jest.advanceTimersToNextTimerAsync();
  expect(outcome).toHaveBeenCalledWith('caught up');
});

it('gives up, and names the service to check, when the read models stay behind', async () => {
  const { outcome } = await behind();
  await jest.runAllTimersAsync();
  expect(outcome.mock.calls).toMatchObject([
    [{ code: 'unavailable', message: expect.stringContaining('hookline serve event-store') }],
  ]);
});
