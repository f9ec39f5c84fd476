import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { connect } from 'nats';
import type { NatsConnection } from 'nats';
import type { HooklineEvent } from '#contracts';
import { NoAnswer, openBus } from '#engine/bus';
import type { Bus } from '#engine/bus';
import { TcpProxy } from './harness/proxy.js';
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

  it('passes a signal to those who still listen', async () => {
    const heard: unknown[] = [];
    bus.onSignal('projected', () => heard.push('stopped'))();
    bus.onSignal('projected', (position) => heard.push(position));
    bus.signal('projected', 7);
    await until('the signal', () => heard.length > 0);
    expect(heard).toEqual([7]);
  });

  it('answers a request from whichever responder has an answer', async () => {
    await expect(bus.request('ask', 1, 100)).rejects.toThrow(NoAnswer);
    bus.respond('ask', () => Promise.resolve(undefined));
    await expect(bus.request('ask', 1, 100)).rejects.toThrow(NoAnswer);
    bus.respond('ask', (request) => Promise.resolve({ request }));
    expect(await bus.request('ask', 1, 30_000)).toEqual({ request: 1 });
  });
});

describe('NATS', () => {
  let operator: NatsConnection;
  beforeAll(async () => {
    operator = await connect({ servers: nats.url, user: 'hookline', pass: 'p@ss' });
  });
  afterAll(() => operator.close());

  it('keeps events in order, each with its predecessor', async () => {
    const bus = await openBus(withPassword('p@ss'), 'kept', ignore);
    await bus.keepStream();
    await Promise.all(
      [3, 7].map((position, index) => bus.publish({ type: 'a:b.c', position } as HooklineEvent, index * 3)),
    );
    await bus.close();
    const { streams } = await operator.jetstreamManager();
    const kept = await Promise.all([1, 2].map((seq) => streams.getMessage('kept_events', { seq })));
    expect(
      kept.map((each) => [each.subject, each.header.get('Hookline-Previous'), each.json()]),
    ).toMatchObject([
      ['kept.events.a.b.c', '0', { position: 3 }],
      ['kept.events.a.b.c', '3', { position: 7 }],
    ]);
  });

  it('gives up a request as soon as its connection is lost', async () => {
    const proxy = await TcpProxy.inFrontOf(withPassword('p@ss'));
    const bus = await openBus(proxy.url, 'cut', ignore);
    bus.respond('ask', () => {
      proxy.cut();
      return Promise.resolve(undefined);
    });
    await expect(bus.request('ask', 1, 30_000)).rejects.toThrow('the connection was lost');
    await bus.close();
    await proxy.close();
  });

  it('refuses replicas on a single server, for a new stream and for one that exists', async () => {
    const keep = async (replicas: number) => {
      const bus = await openBus(withPassword('p@ss'), 'single', ignore, { replicas });
      await bus.keepStream().finally(() => bus.close());
    };
    await expect(keep(3)).rejects.toThrow('in no cluster, so HOOKLINE_NATS_REPLICAS must be 1');
    await keep(1);
    await expect(keep(3)).rejects.toThrow('in no cluster, so HOOKLINE_NATS_REPLICAS must be 1');
  });
});

it('says why NATS cannot be used, without repeating the password', async () => {
  await expect(openBus(withPassword('wrong'), 'test', ignore)).rejects.toThrow(
    /^cannot use NATS at HOOKLINE_NATS_URL: 'Authorization Violation'$/,
  );
});
