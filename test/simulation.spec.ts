import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import fc from 'fast-check';
import { LIMITS, MIB } from '#contracts';
import type { Hook, JsonObject } from '#contracts';
import { Cluster, hook, LEASE_MS } from './simulation/cluster.js';

beforeEach(() => {
  jest.useFakeTimers();
});
afterEach(() => {
  jest.useRealTimers();
});

async function clusterOf(...hooks: Hook[]) {
  jest.clearAllTimers();
  return new Cluster(hooks).startDispatcher();
}

const PLAIN = hook('plain', [{}]);
const SAFE = hook('safe', [{ repeatable: true }, { repeatable: true }]);
const LIMITED = hook('limited', [{}, {}], { concurrency: { limit: 1, key: '' } });

describe('a rate limit', () => {
  const rateLimit = { limit: 2, per: 10_000, key: '{{team}}' };
  const numbers = ({ runs }: Cluster) => runs.map(({ data }) => data.n);

  it('holds across workers, after a backlog and under a new dispatcher, and drops nothing', async () => {
    const cluster = await clusterOf(hook('rated', [{}], { rateLimit }));
    for (let n = 1; n <= 5; n++) cluster.emit('rated', undefined, { n, team: 'a' });
    await cluster.pass(25_000);
    cluster.startWorker();
    cluster.startWorker();
    await cluster.pass(1000);
    await cluster.startDispatcher();
    cluster.emit('rated', undefined, { n: 'other', team: 'b' });
    await cluster.pass(8900);
    expect(numbers(cluster)).toEqual([1, 2, 'other']);
    await cluster.pass(1000);
    expect(numbers(cluster)).toEqual([1, 2, 'other', 3, 4]);
    await cluster.pass(10_000);
    expect(cluster.statuses).toEqual(Array(6).fill('succeeded'));
  });

  it('counts an execution once, and not one that skips every action or is debounced while it waits', async () => {
    const when = { n: ['!0'] };
    const limits = { rateLimit: { ...rateLimit, limit: 1 }, debounce: { wait: 100, key: '' } };
    const cluster = await clusterOf(hook('rated', [{ when }, { when }], limits));
    cluster.startWorker();
    for (const n of [0, 1, 2, 3]) {
      cluster.emit('rated', undefined, { n, team: 'a' });
      await cluster.pass(1000);
    }
    expect(numbers(cluster)).toEqual([1, 1]);
    await cluster.pass(8000);
    expect(numbers(cluster)).toEqual([1, 1, 3, 3]);
    expect(cluster.statuses).toEqual(['succeeded', 'succeeded', 'debounced', 'succeeded']);
  });
});

it('skips the actions whose conditions do not hold, first, last or between, with no worker', async () => {
  const cluster = await clusterOf(
    hook('steps', [
      { id: 'first', when: { missing: ['*'] } },
      { id: 'audit', when: { 'steps.first.status': ['skipped'] } },
      { when: { 'steps.audit.status': ['failed'] } },
      { when: { 'steps.audit.stdout': ['*3 high*'] } },
      { when: { 'steps.audit.stdout': ['clean'] } },
    ]),
  );
  cluster.act = () => Promise.resolve({ stdout: '\nlib/a.js\n3 high\n' });
  cluster.startWorker();
  cluster.emit('steps');
  await cluster.pass(200);
  expect([cluster.runs.map(({ key }) => key.split('/')[2]), cluster.statuses]).toEqual([
    ['1', '3'],
    ['succeeded'],
  ]);
});

describe('assigning work', () => {
  it('triggers and claims in one commit when a worker is idle', async () => {
    const cluster = await clusterOf(PLAIN);
    cluster.startWorker();
    await cluster.pass(100);
    cluster.emit('plain');
    await cluster.pass(100);
    expect(cluster.store.commits).toEqual([
      ['@execution:triggered', '@action:claimed'],
      ['execution:succeeded'],
    ]);
  });

  it('gives nothing to a worker that died idle, however lately it had a free slot', async () => {
    const cluster = await clusterOf(PLAIN);
    const [dead] = [cluster.startWorker(), cluster.startWorker()];
    while (dead.largestRequest === 0 || dead.isAsking) await cluster.pass(1);
    dead.state = 'dead';
    for (const subject of 'abcdef') cluster.emit('plain', subject);
    await cluster.pass(200);
    expect(cluster.statuses).toEqual(Array(6).fill('succeeded'));
  });

  it('sends again an action whose answer was lost, as the same attempt', async () => {
    const cluster = await clusterOf(PLAIN);
    cluster.startWorker();
    await cluster.pass(100);
    const messages = [[1], [1], []];
    cluster.network = () => messages.shift() ?? [1];
    cluster.emit('plain');
    await cluster.pass(100);
    expect([cluster.statuses, cluster.runs]).toEqual([['@action:claimed'], []]);
    await cluster.pass(LEASE_MS);
    expect([cluster.statuses, cluster.runs.length]).toEqual([['succeeded'], 1]);
  });

  it("lets hooks take turns, so that one hook's backlog holds up no other", async () => {
    const cluster = await clusterOf(PLAIN, hook('other', [{}]));
    for (let n = 0; n < 50; n++) cluster.emit('plain');
    cluster.emit('other', undefined, { isOther: true });
    cluster.startWorker(1);
    await cluster.pass(2000);
    expect(cluster.runs.findIndex(({ data }) => data.isOther)).toBe(1);
  });

  it('splits commands and results over several messages when they are large', async () => {
    const cluster = await clusterOf(PLAIN);
    cluster.act = (data) => Promise.resolve(data);
    for (let n = 0; n < 12; n++) cluster.emit('plain', undefined, { text: 'x'.repeat(250_000) });
    const worker = cluster.startWorker(12);
    await cluster.pass(200);
    expect(cluster.statuses).toEqual(Array(12).fill('succeeded'));
    expect(worker.largestRequest).toBeLessThan(MIB);
    expect(JSON.stringify(cluster.store.events)).not.toContain('truncated');
  });

  it('cuts a result that is larger than a message, and records it', async () => {
    const cluster = await clusterOf(PLAIN);
    const moved = Array.from({ length: 12_000 }, (_, n) => ({
      from: `${'in/'.repeat(30)}${n}`,
      to: `out/${n}`,
    }));
    cluster.act = () => Promise.resolve({ moved, count: moved.length });
    const worker = cluster.startWorker();
    cluster.emit('plain');
    await cluster.pass(100);
    expect(worker.largestRequest).toBeLessThan(MIB);
    expect(cluster.store.events.at(-1)).toMatchObject({
      type: 'execution:succeeded',
      data: { result: { output: { moved: moved.slice(0, 6000), count: 12_000, truncated: true } } },
    });
  });

  it('fails an action that its worker has no executor for', async () => {
    const cluster = await clusterOf(hook('new', [{ type: 'novel' }]));
    cluster.startWorker(1, 'novel');
    cluster.emit('new');
    await cluster.pass(100);
    expect(cluster.store.events.at(-1)).toMatchObject({
      type: 'execution:failed',
      data: { error: 'novel: this worker-0 cannot run novel; is it an older release?' },
    });
  });

  it('fails a repeatable action that kills each of its workers', async () => {
    const cluster = await clusterOf(SAFE);
    cluster.act = () => {
      for (const worker of cluster.workers) worker.state = 'dead';
      return new Promise(() => undefined);
    };
    cluster.emit('safe');
    for (let workers = 0; workers < LIMITS.lostWorkers + 2; workers++) {
      cluster.startWorker();
      await cluster.pass(2 * LEASE_MS);
    }
    expect(cluster.runs).toHaveLength(LIMITS.lostWorkers);
    expect(cluster.store.events.at(-1)).toMatchObject({
      type: 'execution:failed',
      data: { error: expect.stringContaining('5 times in a row') },
    });
  });

  it('goes on when a late result resumes an execution that had given up its place under a limit', async () => {
    const cluster = await clusterOf(LIMITED);
    const slow = cluster.startWorker();
    cluster.emit('limited', 'a', { ms: 100 });
    await cluster.pass(50);
    slow.state = 'cut off';
    cluster.startWorker();
    cluster.emit('limited', 'b', { ms: 3 * LEASE_MS });
    cluster.emit('limited', 'a');
    await cluster.pass(2 * LEASE_MS);
    expect(cluster.statuses[0]).toBe('interrupted');
    slow.state = 'up';
    await cluster.pass(10 * LEASE_MS);
    expect(cluster.statuses).toEqual(Array(3).fill('succeeded'));
  });
});

describe('whatever is lost, repeated, reordered or killed', () => {
  const index = fc.nat(2);
  const step = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.record({
        emit: fc.constantFrom('plain', 'safe', 'limited'),
        subject: fc.constantFrom('a', 'b', 'c'),
        ms: fc.constantFrom(0, 5, 700, 6000),
      }),
    },
    { weight: 5, arbitrary: fc.record({ pass: fc.constantFrom(1, 2, 5, 300, 2500) }) },
    fc.record({ kill: index }),
    fc.record({ cutOff: index }),
    fc.record({ reconnect: index }),
    fc.record({ failOver: fc.constant(true) }),
  );
  const deliveries = fc.constantFrom([1], [1], [1], [2], [40], [], [1, 900], [3500]);

  it('no claim runs twice, none is stranded, and a dead worker gets only what it had asked for', async () => {
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 25, maxLength: 45 }),
      fc.infiniteStream(fc.noBias(deliveries)),
      async (steps, network) => {
        const cluster = await clusterOf(PLAIN, SAFE, LIMITED);
        const live = [cluster.startWorker(), cluster.startWorker(), cluster.startWorker()];
        const deaths = new Map<string, number>();
        cluster.network = () => network.next().value as number[];
        for (const each of steps) {
          if ('emit' in each) cluster.emit(each.emit, each.subject, { ms: each.ms });
          else if ('pass' in each) await cluster.pass(each.pass);
          else if ('failOver' in each) await cluster.startDispatcher();
          else if ('cutOff' in each) Object.assign(live[each.cutOff] ?? {}, { state: 'cut off' });
          else if ('reconnect' in each) Object.assign(live[each.reconnect] ?? {}, { state: 'up' });
          else {
            const [killed] = live.splice(each.kill, 1, cluster.startWorker());
            deaths.set(Object.assign(killed ?? { name: '' }, { state: 'dead' }).name, Date.now());
          }
        }
        cluster.network = () => [1];
        for (const worker of live) worker.state = 'up';
        const emitted = steps.filter((each) => 'emit' in each).length;
        const unfinished = () => cluster.statuses.filter((status) => /^(triggered|action:)/.test(status));
        await cluster.pass(2 * LEASE_MS);
        for (let seconds = 0; seconds < 15 * emitted && unfinished().length > 0; seconds++)
          await cluster.pass(1000);

        expect([cluster.statuses.length, unfinished()]).toEqual([emitted, []]);
        const claims = cluster.store.events.filter(({ type }) => type === '@action:claimed');
        const keyOf = ({ stream, data }: { stream?: string; data: JsonObject }) =>
          [stream, data.action as number, data.attempt as number].join('/');
        const [claimed, ran] = [claims.map(keyOf), cluster.runs.map(({ key }) => key)];
        expect(claimed).toEqual([...new Set(claimed)]);
        expect(ran).toEqual([...new Set(ran)]);
        expect(claimed).toEqual(expect.arrayContaining(ran));
        // The slowest request takes 3.5 s to arrive, and then waits a few milliseconds for its commit.
        for (const { time, data } of claims) {
          const diedAt = deaths.get((data.worker as string).replace(/@.*/, '')) ?? Infinity;
          expect(Date.parse(time) - diedAt).toBeLessThan(3510);
        }
      },
    );
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 1),
      numRuns: Number(process.env.RUNS ?? 60),
    });
  });
});
