import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { AckPolicy, connect, nanos } from 'nats';
import { NoAnswer, openBus } from '#bus';
import type { Bus } from '#bus';
import type { HooklineEvent } from '#contracts';
import { startNats } from './harness/servers.js';
import type { Server } from './harness/servers.js';
import { until } from './harness/until.js';

let nats: Server;
let tests = 0;
const ignore = () => undefined;
const withPassword = (password: string) =>
  nats.url.replace('//', `//hookline:${encodeURIComponent(password)}@`);

beforeAll(async () => {
  nats = await startNats('--user', 'hookline', '--pass', 'p@ss');
});
afterAll(() => nats.destroy());

describe.each(['in-process', 'JetStream'])('the %s bus', (kind) => {
  let bus: Bus;
  beforeEach(async () => {
    bus = await openBus(kind === 'JetStream' ? withPassword('p@ss') : undefined, `test${tests++}`, ignore);
  });
  afterEach(() => bus.close());

  it('delivers events in order, each with its predecessor', async () => {
    const heard: unknown[] = [];
    bus.subscribe(({ position }, previous) => heard.push([previous, position]));
    await Promise.all(
      [3, 7].map((position, index) => bus.publish({ type: 'a:b.c', position } as HooklineEvent, index * 3)),
    );
    await until('both events', () => heard.length === 2);
    expect(heard).toEqual([
      [0, 3],
      [3, 7],
    ]);
  });

  it('passes a signal to those who still listen', async () => {
    const heard: string[] = [];
    bus.onSignal('committed', () => heard.push('stopped'))();
    bus.onSignal('committed', () => heard.push('listening'));
    bus.signal('committed');
    await until('the signal', () => heard.length > 0);
    expect(heard).toEqual(['listening']);
  });

  it('answers a request from whichever responder has an answer', async () => {
    await expect(bus.request('ask', 1, 100)).rejects.toThrow(NoAnswer);
    bus.respond('ask', () => Promise.resolve(undefined));
    await expect(bus.request('ask', 1, 100)).rejects.toThrow(NoAnswer);
    bus.respond('ask', (request) => Promise.resolve({ request }));
    expect(await bus.request('ask', 1, 30_000)).toEqual({ request: 1 });
  });

  it('keeps messages, equal ones too, until a consumer comes', async () => {
    for (const message of ['a', 'a', 'b']) await bus.enqueue('work', message);
    expect(await bus.depth('work')).toBe(3);
    const taken: unknown[] = [];
    await bus.consume('work', 1, (message, acknowledge) => {
      acknowledge();
      taken.push(message);
      return Promise.resolve();
    });
    await until('the queue to empty', async () => (await bus.depth('work')) === 0);
    expect(taken).toEqual(['a', 'a', 'b']);
  });

  it('counts a queue whose first megabytes are gone', async () => {
    for (let message = 0; message < 30; message++) await bus.enqueue('work', 'x'.repeat(900_000));
    let taken = 0;
    await bus.consume('work', 1, (_message, acknowledge) => {
      acknowledge();
      return ++taken < 20 ? Promise.resolve() : new Promise(ignore);
    });
    await until('ten messages to be left', async () => (await bus.depth('work')) === 10, 20_000);
  });

  it('gives a consumer no more than its free slots, and leaves the rest to others', async () => {
    const taken: string[] = [];
    const busy = (name: string, slots: number) =>
      bus.consume('work', slots, (_message, acknowledge) => {
        acknowledge();
        taken.push(name);
        return new Promise(ignore);
      });
    for (let message = 0; message < 6; message++) await bus.enqueue('work', message);
    await busy('first', 2);
    await until('the first to fill up', () => taken.length >= 2);
    await busy('second', 3);
    await until('one message to be left', async () => (await bus.depth('work')) === 1);
    expect(taken).toEqual(['first', 'first', 'second', 'second', 'second']);
  });

  it('delivers again what was not acknowledged', async () => {
    let deliveries = 0;
    await bus.enqueue('work', 'x');
    await bus.consume('work', 1, (_message, acknowledge) => {
      if (++deliveries === 1) return Promise.reject(new Error('crashed'));
      acknowledge();
      return Promise.resolve();
    });
    await until('the acknowledgement', async () => (await bus.depth('work')) === 0);
    expect(deliveries).toBe(2);
  });
});

it('does not count a message that JetStream keeps and will never deliver', async () => {
  const bus = await openBus(withPassword('p@ss'), 'stranded', ignore);
  const operator = await connect({ servers: nats.url, user: 'hookline', pass: 'p@ss' });
  try {
    const { consumers, streams } = await operator.jetstreamManager();
    await bus.enqueue('work', 'x');
    await consumers.add('stranded_actions', {
      ...{ durable_name: 'work', filter_subject: 'stranded.actions.work', ack_policy: AckPolicy.Explicit },
      ...{ ack_wait: nanos(100), max_deliver: 1 },
    });
    await bus.consume('work', 1, () => Promise.reject(new Error('crashed')));
    await until('the queue to count as empty', async () => (await bus.depth('work')) === 0);
    expect((await streams.info('stranded_actions')).state.messages).toBe(1);
  } finally {
    await Promise.all([bus.close(), operator.close()]);
  }
});

it('says why NATS cannot be used, without repeating the password', async () => {
  await expect(openBus(withPassword('wrong'), 'test', ignore)).rejects.toThrow(
    /^cannot use NATS at HOOKLINE_NATS_URL: 'Authorization Violation'$/,
  );
});
