import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it, jest } from '@jest/globals';
import { DEFINITIONS_STREAM, streamName } from '#contracts';
import type { AttemptStatus, Fact, TaskVerb } from '#contracts';
import { openBus } from '#engine/bus';
import type { Bus } from '#engine/bus';
import { CommandRunner, Snapshots, StreamVersions } from '#engine/commands';
import type { Decided, JobControl } from '#engine/commands';
import { Database, drafts, EventStore, requestedExecutionId } from '#engine/store';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { BOARD } from '../board-decider.js';
import { foldBoard } from '../board.js';
import type { BoardFact } from '../board.js';
import { taskTransition } from '../guards.js';
import type { AgentMessages } from './agent-messages.js';
import { Boards } from './boards.js';
import { ChainWorkflows } from './chain-workflows.js';
import { CurrentPlan } from './current-plan.js';
import { Dependencies } from './dependencies.js';
import { TaskLocator } from './task-locator.js';
import { Transitions } from './transitions.js';
import { Verdicts } from './verdicts.js';

const dataDir = mkdtempSync(join(tmpdir(), 'hookline-moves-'));
let store: EventStore;
let bus: Bus;

async function append(name: string, ...facts: Fact<string, unknown>[]) {
  const version = (await store.readStreams(name)).length;
  const events = drafts(facts, { source: 'test', time: new Date().toISOString() });
  await store.append({ events, stream: { name, version } });
}

/** Guards the submits of one chain. */
function guard(chainId: string) {
  const hook = {
    ...{ id: chainId, name: chainId, enabled: true, timing: 'before', triggers: ['task:submitted'] },
    ...{ when: { chainId: [chainId] }, actions: [] },
  };
  return append(DEFINITIONS_STREAM, { type: 'hook:defined', subject: chainId, data: { hook, version: 1 } });
}

/** The task path of one orchestrator, working on one chain. Each has its own caches, and they share the store. */
function orchestrator(chainId: string) {
  const stream = streamName('chain', chainId);
  const versions = new StreamVersions(store);
  const snapshots = new Snapshots(store, versions);
  const boards = new Boards(snapshots);
  const runner = new CommandRunner(store, snapshots);
  const verdicts = new Verdicts(store, bus);
  const dependencies = new Dependencies(
    boards,
    new CurrentPlan(store),
    new TaskLocator(store, boards),
    {} as ChainWorkflows,
  );
  const transitions = new Transitions(
    boards,
    runner,
    store,
    new CurrentDefinitions(store, versions),
    {} as JobControl,
    verdicts,
    dependencies,
    { stepFor: () => undefined },
    {} as AgentMessages,
  );
  return {
    verdicts,
    read: () => boards.read(stream),
    add: (id: string, commandId?: string) =>
      runner.run(
        BOARD,
        { commandId },
        { stream, gather: () => ({ do: 'add-tasks', tasks: [{ id, chainId }] }) },
      ),
    move: (id: string, verb: TaskVerb, commandId?: string) =>
      transitions.make(
        { commandId },
        { stream: () => stream, move: (board) => taskTransition(board, id, verb) },
      ),

    /** Records the end of the pending guard as the dispatcher would, and settles it as the process manager would. */
    endGuard: async (status: AttemptStatus) => {
      let [request] = (await boards.read(stream)).requests.values();
      while (!request) [request] = (await nextTurn().then(() => boards.read(stream))).requests.values();
      const executionId = requestedExecutionId(stream, request.data.number, chainId);
      const data = { executionId, hookName: chainId, actions: [{}] };
      await append(
        streamName('execution', executionId),
        { type: '@execution:triggered', data },
        { type: `execution:${status}`, data },
      );
      await transitions.settle(stream, request.id);
    },
  };
}

/** Two orchestrators, and a started task whose submit is guarded. */
async function guardedTask(chainId: string) {
  const [one, other] = [orchestrator(chainId), orchestrator(chainId)];
  await one.add('a');
  await one.move('a', 'start');
  await guard(chainId);
  return { one, other };
}

const typesOf = ({ events }: { events: Fact<string, unknown>[] }) => events.map(({ type }) => type);
const stopTimeouts = () =>
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick', 'queueMicrotask', 'performance', 'Date'] });

beforeAll(async () => {
  const database = await Database.open({ dataDir }, 'hookline', (error) => {
    throw error;
  });
  store = new EventStore(database);
  bus = await openBus(undefined, 'hookline', () => undefined);
});
afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});
afterAll(async () => {
  await store.database.close();
  rmSync(dataDir, { recursive: true });
});

describe('a command on a chain', () => {
  it('takes one read and one commit, and reads none of the events that it knows', async () => {
    const { add, move } = orchestrator('COST');
    for (const id of ['a', 'b', 'c']) await add(id);
    const statements = jest.spyOn(store.database, 'rows');
    await move('b', 'start', 'with-a-key');
    expect(statements.mock.calls.map(([sql]) => /unnest|append/.exec(sql)?.[0])).toEqual([
      'unnest',
      'append',
    ]);
  });

  it('shares its commit with those that queue behind it, each of which sees the one before', async () => {
    const { add, move } = orchestrator('SHARED');
    const appends = jest.spyOn(store, 'append');
    const results = await Promise.allSettled([add('a'), add('b'), add('b'), move('b', 'start'), add('c')]);
    expect(results).toMatchObject([
      { value: { receipts: [{ type: 'chain:created' }, { type: 'task:created' }] } },
      { value: { receipts: [{ type: 'task:created' }] } },
      { reason: { code: 'already-exists' } },
      { value: { receipts: [{ type: 'task:started' }, { type: 'chain:started' }] } },
      { value: { receipts: [{ type: 'task:created' }] } },
    ]);
    expect(appends).toHaveBeenCalledTimes(2);
    const answered = results.flatMap((each) => (each.status === 'fulfilled' ? each.value.events : []));
    const stored = await store.readStreams('chain/SHARED');
    expect(answered.sort((a, b) => a.position - b.position)).toEqual(stored);
  });

  it('takes effect once when its repeats arrive with it or later, and holds up no other command', async () => {
    const { add, read } = orchestrator('KEYS');
    await add('a', 'used');
    await Promise.all([add('b'), add('c', 'used'), add('d'), add('e', 'twice'), add('f', 'twice'), add('g')]);
    const { board } = await read();
    expect([...board.tasks.keys()].sort().join('')).toMatch(/^abd[ef]g$/);
    expect(board).toEqual(foldBoard(await store.readStreams<BoardFact>('chain/KEYS')));
  });

  it('leaves nothing in the cache when its commit fails', async () => {
    const { add, read } = orchestrator('OUTAGE');
    jest.spyOn(store, 'append').mockRejectedValueOnce(new Error('connection lost'));
    await expect(add('a')).rejects.toThrow('connection lost');
    await add('b');
    expect([...(await read()).board.tasks.keys()]).toEqual(['b']);
  });

  it('sees what other orchestrators commit, and one of two rivals wins', async () => {
    const [one, other] = [orchestrator('RIVALS'), orchestrator('RIVALS')];
    const ids = ['a', 'b', 'c', 'd'];
    await Promise.all(ids.map((id, index) => (index % 2 ? one : other).add(id)));
    for (const verb of ['start', 'submit', 'approve'] as const) {
      const results = await Promise.allSettled(
        ids.flatMap((id) => [one.move(id, verb), other.move(id, verb)]),
      );
      expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(ids.length);
    }
    const stored = foldBoard(await store.readStreams<BoardFact>('chain/RIVALS'));
    expect(stored.completions).toBe(1);
    expect([(await one.read()).board, (await other.read()).board]).toEqual([stored, stored]);
  });

  it('answers a repeat as it did the first time, whether it would now be refused, do nothing or do more', async () => {
    const [one, other] = [orchestrator('REPEAT'), orchestrator('REPEAT')];
    const expectRepeat = async (command: (each: typeof one) => Promise<Decided<BoardFact>>) => {
      const { receipts } = await command(one);
      expect((await command(other)).receipts).toEqual(receipts.map((each) => ({ ...each, duplicate: true })));
    };
    await expectRepeat(({ add }) => add('a', 'add'));
    await one.add('b');
    await expectRepeat(({ move }) => move('next', 'start', 'first'));
    await expectRepeat(({ move }) => move('next', 'start', 'last'));
  });

  it('goes by the store when that has lost events which the cache holds', async () => {
    const { add, move, read } = orchestrator('LOST');
    await add('a');
    const { events } = await move('a', 'start');
    await store.database.rows(`delete from ${store.database.schema}.events where position >= $1`, [
      events[0]?.position,
    ]);
    // Only a server can fail over, and nothing is kept of where a server's streams end.
    store.known?.forget();
    expect(typesOf(await move('a', 'start'))).toEqual(['task:started', 'chain:started']);
    expect((await read()).version).toBe((await store.readStreams('chain/LOST')).length);
  });
});

describe("a guard's verdict", () => {
  it('reaches its caller with no read and no timer, when the same orchestrator settles it', async () => {
    const { one } = await guardedTask('SAME');
    stopTimeouts();
    const reads = jest.spyOn(store, 'readStreamAfter');
    const [submitted] = await Promise.all([one.move('a', 'submit'), one.endGuard('succeeded')]);
    expect(typesOf(submitted)).toEqual(['task:submitted']);
    expect(reads.mock.calls.filter(([stream]) => stream !== DEFINITIONS_STREAM)).toEqual([]);
  });

  it('comes over the bus, with no timer, when another settles it', async () => {
    const { one, other } = await guardedTask('TOLD');
    stopTimeouts();
    const submitting = one.move('a', 'submit');
    await other.endGuard('failed');
    const events = (await store.readStreams<Fact>('chain/TOLD')).slice(-1);
    const through = await store.head();
    bus.signal('committed', { after: through - 1, through, events });
    await expect(submitting).rejects.toThrow('guard "TOLD" failed');
  });

  it('is read from the store when the notice is lost', async () => {
    const { one, other } = await guardedTask('UNTOLD');
    stopTimeouts();
    const submitting = one.move('a', 'submit');
    await other.endGuard('succeeded');
    jest.runOnlyPendingTimers();
    expect(typesOf(await submitting)).toEqual(['task:submitted']);
  });

  it('is given again to a repeat if it passed, and asked for again if it refused', async () => {
    const { one, other } = await guardedTask('AGAIN');
    await Promise.all([
      expect(one.move('a', 'submit', 'key')).rejects.toThrow('failed'),
      one.endGuard('failed'),
    ]);
    const [{ receipts }] = await Promise.all([one.move('a', 'submit', 'key'), one.endGuard('succeeded')]);
    expect((await other.move('a', 'submit', 'key')).receipts).toEqual([{ ...receipts[0], duplicate: true }]);
  });

  it('is not waited for by a server that is stopping', async () => {
    const { one } = await guardedTask('STOPPING');
    stopTimeouts();
    const submitting = one.move('a', 'submit');
    while ((await one.read()).requests.size === 0) await nextTurn();
    one.verdicts.beforeApplicationShutdown();
    await expect(submitting).rejects.toThrow('the server is stopping');
  });
});
