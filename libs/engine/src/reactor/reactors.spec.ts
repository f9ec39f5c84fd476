import 'reflect-metadata';
import { EventEmitter, once } from 'node:events';
import { afterEach, expect, it, jest } from '@jest/globals';
import type { ModulesContainer } from '@nestjs/core';
import { HooklineError } from '#contracts';
import type { HooklineEvent } from '#contracts';
import type { Bus } from '#engine/bus';
import type { Log } from '#engine/service';
import type { EventStore, Fence, Leaders } from '#engine/store';
import type { Lead } from '../store/leadership.js';
import { Reacts } from './reactor.js';
import type { Reactor, ReactorOptions } from './reactor.js';
import { Reactors } from './reactors.js';

const EVENTS = [1, 2, 3].map((position) => ({ position, type: 'a:b', stream: 'task/a' }) as HooklineEvent);

afterEach(() => {
  jest.useRealTimers();
});

/** Runs one term over `EVENTS`. `end` stops it, and returns the checkpoint that it leaves. */
function run(...reactors: (Reactor & Pick<ReactorOptions, 'order'>)[]) {
  const providers = reactors.map((instance) => {
    const metatype = jest.fn();
    Reacts({ name: 'it', order: instance.order })(metatype);
    return { metatype, instance };
  });
  const [stopping, progress, warn] = [new AbortController(), new EventEmitter(), jest.fn()];
  let [checkpoint, term]: [number?, Promise<void>?] = [0];
  const store = {
    read: ({ after }: { after: number }) => {
      if (after > 0) progress.emit('caught-up');
      return Promise.resolve({ events: EVENTS.slice(after), more: after === 0 });
    },
    appendAsLeader: (_: unknown, fence: Fence) => Promise.resolve((checkpoint = fence.checkpoint)),
  };
  const contend = (name: string, lead: Lead) => {
    term = lead({ name, epoch: 1, position: 0, signal: stopping.signal }, () => undefined);
  };
  new Reactors(
    [{ providers }] as unknown as ModulesContainer,
    store as unknown as EventStore,
    { onSignal: () => () => undefined } as unknown as Bus,
    { contend } as unknown as Leaders,
    { warn } as unknown as Log,
  ).onApplicationBootstrap();
  const end = async () => {
    stopping.abort();
    await term;
    return checkpoint;
  };
  return { caughtUp: once(progress, 'caught-up'), term, warn, end };
}

it('gives each event to the reactors in their order, and goes on after a refusal', async () => {
  const seen: string[] = [];
  const { caughtUp, end, warn } = run(
    { order: 'last', react: ({ position }) => void seen.push(`last ${position}`) },
    { react: () => Promise.reject(new HooklineError('conflict', 'no')) },
    { order: 'first', react: ({ position }) => void seen.push(`first ${position}`) },
  );
  await caughtUp;
  expect(seen).toEqual(['first 1', 'last 1', 'first 2', 'last 2', 'first 3', 'last 3']);
  expect([await end(), warn.mock.calls.length]).toEqual([3, 3]);
});

it('ends the term at any other error, before the checkpoint has passed the event', async () => {
  await expect(run({ react: () => Promise.reject(new Error('down')) }).term).rejects.toThrow('down');
});

it('holds no reaction up for a pass, and keeps the checkpoint before what was left to it', async () => {
  const react = jest.fn<() => void>();
  const { caughtUp, end } = run(
    { oldestDeferred: 2, pass: ({ signal }) => once(signal, 'abort').then(() => undefined) },
    { react },
  );
  await caughtUp;
  expect([react.mock.calls.length, await end()]).toEqual([3, 1]);
});

it('repeats a pass that failed, with its memory dropped, and then leaves it alone', async () => {
  jest.useFakeTimers();
  const pass = jest.fn<() => Promise<undefined>>().mockResolvedValue(undefined);
  const forget = jest.fn();
  const { end } = run({ pass: pass.mockRejectedValueOnce(new Error('down')), forget });
  await jest.advanceTimersByTimeAsync(60_000);
  expect([pass.mock.calls.length, forget.mock.calls.length]).toEqual([2, 1]);
  await end();
});
