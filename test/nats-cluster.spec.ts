import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { AckPolicy, connect } from 'nats';
import type { JetStreamManager, NatsConnection } from 'nats';
import type { HooklineEvent } from '#contracts';
import { Deployment } from './harness/deployment.js';
import { startNatsCluster } from './harness/servers.js';
import type { Server } from './harness/servers.js';
import { until } from './harness/until.js';

const STREAM = 'hookline_events';
const env: NodeJS.ProcessEnv = {};
const files = {
  '.hookline/hooks.yaml': '- { trigger: job:run, actions: [{ type: command, command: "true" }] }',
};
const hookline = new Deployment('embedded', { env, files });
let nodes: Server[];
let operator: NatsConnection;
let manager: JetStreamManager;

beforeAll(async () => {
  nodes = await startNatsCluster();
  const servers = nodes.map(({ url }) => url);
  env.HOOKLINE_NATS_URL = servers.join();
  operator = await connect({ servers, maxReconnectAttempts: -1, reconnectTimeWait: 200 });
  manager = await operator.jetstreamManager({ checkAPI: false, timeout: 1000 });
  await hookline.start();
});
afterAll(async () => {
  await operator.close();
  await Promise.all([hookline.destroy(), ...nodes.map((node) => node.destroy())]);
});

const readiness = async () => (await fetch(`${hookline.api.connection.url}/readyz`)).json();
const statusSays = (pattern: RegExp) =>
  until(`status to say ${pattern}`, async () => {
    const problems = (await hookline.problems()).join();
    if (!pattern.test(problems)) throw new Error(problems);
    return true;
  });

async function leader(): Promise<{ name: string; node: Server }> {
  const name = await until('a leader', async () => (await manager.streams.info(STREAM)).cluster?.leader);
  return { name, node: nodes[Number(name.slice(1))] as Server };
}

/** Reads on from where the durable consumer is. */
async function nextJob(): Promise<unknown> {
  const message = await until('the listener to get an event', async () =>
    (await operator.jetstream({ timeout: 1000 }).consumers.get(STREAM, 'listener')).next({ expires: 1000 }),
  );
  await message.ackAck();
  return message.json<HooklineEvent>().data;
}

it('runs hooks and starts while the only copy of the stream is down, says so, and then delivers @slow', async () => {
  const { node } = await leader();
  await manager.consumers.add(STREAM, {
    durable_name: 'listener',
    ack_policy: AckPolicy.Explicit,
    filter_subject: 'hookline.events.job.run',
  });
  await node.stop();
  expect(await hookline.fire('job:run', { n: 1 })).toMatchObject({ status: 'succeeded' });
  await statusSays(/the NATS stream hookline_events takes no events .*; hooks still run/);
  expect(await readiness()).toEqual({ status: 'not ready', unreachable: ['JetStream'] });

  env.HOOKLINE_NATS_REPLICAS = '3';
  await hookline.crash('up');
  await node.start();
  expect(await nextJob()).toEqual({ n: 1 });
});

it('copies that stream and its consumer to three nodes, and then goes on without any one @slow', async () => {
  const { node: firstNode } = await leader();
  await until('three copies of each', async () => {
    const both = await Promise.all([
      manager.streams.info(STREAM),
      manager.consumers.info(STREAM, 'listener'),
    ]);
    return both.every(({ cluster }) => cluster?.replicas?.filter(({ current }) => current).length === 2);
  });
  // NATS 2.9 calls a new replica current before it can lead, so wait until one has done so.
  await until('another node to lead', async () => {
    if ((await leader()).node !== firstNode) return true;
    await operator.request(`$JS.API.STREAM.LEADER.STEPDOWN.${STREAM}`);
    return false;
  });
  await statusSays(/^$/);

  const { name, node } = await leader();
  await node.stop();
  expect(await hookline.fire('job:run', { n: 2 })).toMatchObject({ status: 'succeeded' });
  expect(await nextJob()).toEqual({ n: 2 });
  await statusSays(new RegExp(`has 2 of its 3 replicas; start the node ${name}$`));
  expect(await readiness()).toEqual({ status: 'ready', unreachable: [] });
  expect((await hookline.repo.run(['doctor'], { env })).stdout).toContain('✗ NATS: the NATS stream');
});
