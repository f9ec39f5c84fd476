import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { NatsConnection } from 'nats';
import { startNats } from '../../../../../test/harness/servers.js';
import type { Server } from '../../../../../test/harness/servers.js';
import { until } from '../../../../../test/harness/until.js';
import { connectToNats } from './connection.js';

let first: Server;
let second: Server;
let connections: NatsConnection[] = [];

beforeAll(async () => {
  [first, second] = await Promise.all([startNats(), startNats()]);
});
afterAll(async () => {
  await Promise.all(connections.map((connection) => connection.close()));
  await Promise.all([first.destroy(), second.destroy()]);
});

it('fails over to a node that was down when it first connected', async () => {
  await second.stop();
  // Each tries the nodes in a random order, so some of so many meet the one that is down.
  connections = await Promise.all(
    Array.from({ length: 20 }, () => connectToNats(`${first.url},${second.url}`, {})),
  );
  await second.start();
  await first.stop();

  const port = Number(new URL(second.url).port);
  await until('all to reach the second node', () => connections.every(({ info }) => info?.port === port));
});

it('says at once that no node is up', async () => {
  await Promise.all([first.stop(), second.stop()]);
  await expect(connectToNats(`${first.url},${second.url}`, {})).rejects.toThrow('CONNECTION_REFUSED');
});
