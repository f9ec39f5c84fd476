import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { KIB, MIB } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { openBus } from '#engine/bus';
import type { Bus, NatsOptions } from '#engine/bus';
import { connectToNats } from '../libs/engine/src/bus/jetstream/connection.js';
import { writeHostedNats } from './harness/nats-account.js';
import { Repository } from './harness/repository.js';
import { startNats } from './harness/servers.js';
import type { Server } from './harness/servers.js';

// A server with TLS, and an account that has a quota and requires each stream to have a size.

const repo = new Repository().create();
const [cert, key, creds] = [repo.path('cert.pem'), repo.path('key.pem'), repo.path('user.creds')];
const ACCESS = { ca: cert, cert, key, creds };
const buses: Bus[] = [];
let nats: Server;

beforeAll(async () => {
  writeHostedNats(repo.root, { disk_storage: 8 * MIB, max_bytes_required: true });
  nats = await startNats('--config', repo.path('nats.conf'));
});
afterEach(() => Promise.all(buses.splice(0).map((bus) => bus.close())));
afterAll(async () => {
  await nats.destroy();
  repo.destroy();
});

async function open(options: NatsOptions, url = nats.url, access: NatsOptions = ACCESS): Promise<Bus> {
  const bus = await openBus(url, 'hookline', () => undefined, { ...access, ...options });
  buses.push(bus);
  await bus.keepStream();
  return bus;
}

async function publishLarge(bus: Bus, first: number, last: number): Promise<void> {
  const data = { text: 'x'.repeat(500 * KIB) };
  for (let position = first; position <= last; position++)
    await bus.publish({ type: 'a:b', position, data } as unknown as HooklineEvent, position - 1);
}

async function streamInfo() {
  const connection = await connectToNats(nats.url, ACCESS);
  return (await connection.jetstreamManager()).streams
    .info('hookline_events')
    .finally(() => connection.close());
}

it('keeps the stream within half of the quota, by dropping its oldest events', async () => {
  const bus = await open({});
  await publishLarge(bus, 1, 20);
  expect(await streamInfo()).toMatchObject({
    config: { max_bytes: 4 * MIB },
    state: { first_seq: 13, last_seq: 20 },
  });
  expect([await bus.streamProblem(), await bus.outages()]).toEqual([undefined, []]);
});

it('resizes the stream when a size is set, and otherwise leaves it', async () => {
  await open({ maxBytes: 2 * MIB });
  await open({});
  expect((await streamInfo()).config.max_bytes).toBe(2 * MIB);
  await expect(open({ maxBytes: 9 * MIB })).rejects.toThrow(
    'set HOOKLINE_NATS_MAX_BYTES to what the account',
  );
});

it('says that a stream with no size has filled its account, and goes on once it has one', async () => {
  repo.write(
    'quota.conf',
    'accounts { A { jetstream { max_file: 2MB }, users: [{ user: a, password: b }] } }',
  );
  const server = await startNats('--config', repo.path('quota.conf'));
  try {
    const url = server.url.replace('//', '//a:b@');
    const operator = await connectToNats(url, {});
    await (
      await operator.jetstreamManager()
    ).streams.add({ name: 'hookline_events', subjects: ['hookline.events.>'] });
    await operator.close();

    const bus = await open({}, url, {});
    await expect(publishLarge(bus, 1, 10)).rejects.toThrow('resource limits exceeded');
    expect(await bus.streamProblem()).toMatch(/takes no events \(resource limits.*HOOKLINE_NATS_MAX_BYTES/);
    expect(await bus.outages()).toEqual(['JetStream']);

    await open({ maxBytes: MIB }, url, {});
    await publishLarge(bus, 11, 20);
    expect(await bus.outages()).toEqual([]);
  } finally {
    await server.destroy();
  }
});

it('takes files as Windows saves them', async () => {
  for (const name of ['user.creds', 'cert.pem'])
    repo.write(`saved-${name}`, `\uFEFF${repo.read(name).trim().replaceAll('\n', ' \r\n')}`);
  const bus = await open({ creds: repo.path('saved-user.creds'), ca: repo.path('saved-cert.pem') });
  expect(bus.connected).toBe(true);
});

it.each([
  [{ creds: undefined }, 'Authorization Violation'],
  [{ creds: cert }, 'cert.pem, which has no JWT and seed of a user'],
  [{ creds: repo.path('absent') }, 'cannot read HOOKLINE_NATS_CREDS'],
  [{ ca: undefined }, 'name the certificate of its authority in HOOKLINE_NATS_CA'],
  [{ ca: key }, 'key.pem, which has no certificate'],
  [{ key: undefined }, 'set both HOOKLINE_NATS_CERT and HOOKLINE_NATS_KEY'],
])('names what is wrong with its files (%#)', async (options, cause) => {
  await expect(open(options)).rejects.toThrow(cause);
});

it('suggests a client certificate when a server with TLS never answers @slow', async () => {
  await expect(open({ cert: undefined, key: undefined })).rejects.toThrow(
    'if it requires a client certificate',
  );
});

it('refuses a certificate that is for another host, and a server without TLS', async () => {
  await expect(open({}, nats.url.replace('127.0.0.1', 'localhost'))).rejects.toThrow('does not match');
  await expect(open({}, process.env.SHARED_NATS_URL)).rejects.toThrow('the server does not offer it');
});
