import { jest } from '@jest/globals';
import { attemptKey, HEARTBEAT_MS, MIB } from '#contracts';
import type {
  Action,
  DefinitionFact,
  Hook,
  HooklineEvent,
  JsonObject,
  WorkAnswer,
  WorkRequest,
} from '#contracts';
import { Dispatch } from '#engine/dispatch';
import { draft } from '#engine/store';
import type { EventStore, Write } from '#engine/store';
import { Worker } from '#engine/worker/runtime';
import { Definitions, longestRateWindow } from '#hooks';
import { Workspace } from '#workspace';
import { CommitBatcher } from '../../libs/engine/src/dispatch/commit-batcher.js';
import { loadJobs } from '../../libs/engine/src/dispatch/load.js';
import { Workers } from '../../libs/engine/src/dispatch/workers.js';
import { Executions } from '../../libs/hooks/src/dispatcher/executions.js';

const ignore = () => undefined;
const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export const LEASE_MS = 4000;
const REQUEST_TIMEOUT_MS = 3000;

export function hook(name: string, actions: Partial<Action>[], more: Partial<Hook> = {}): Hook {
  const defaults = { type: 'job', timeout: 600_000, blocking: true, repeatable: false, fields: {} };
  const retry = { attempts: 1, backoff: 0 };
  const whole = actions.map((action) => ({ ...defaults, retry, ...action }));
  return {
    id: name,
    name,
    triggers: [name],
    timing: 'after',
    enabled: true,
    when: {},
    actions: whole,
    ...more,
  } as Hook;
}

/** The history, in memory. A commit takes a millisecond. */
class MemoryStore {
  readonly events: HooklineEvent[] = [];
  readonly commits: string[][] = [];
  checkpoint = 0;
  epoch = 0;
  private readonly open = new Set<string>();

  async appendAsLeader(writes: Write[], fence: { epoch: number; checkpoint?: number }) {
    await sleep(1);
    if (fence.epoch !== this.epoch) throw new Error('another dispatcher has taken over');
    for (const { events, stream } of writes) {
      for (const [index, event] of events.entries())
        this.add({ ...event, stream: stream?.name, streamversion: (stream?.version ?? 0) + index + 1 });
      this.open[stream?.open ? 'add' : 'delete'](stream?.name ?? '');
    }
    this.commits.push(writes.flatMap(({ events }) => events.map(({ type }) => type)));
    this.checkpoint = fence.checkpoint ?? this.checkpoint;
  }

  add(event: object) {
    this.events.push({ ...(event as HooklineEvent), position: this.events.length + 1 });
  }

  openStreams = () => Promise.resolve([...this.open]);
  readStreams = (...streams: string[]) =>
    Promise.resolve(this.events.filter(({ stream = '' }) => streams.includes(stream)));
  read = ({ type }: { type: string }) =>
    Promise.resolve({ events: this.events.filter((event) => event.type === type).reverse(), more: false });
  byIds = () => Promise.resolve(new Map(this.events.map((event) => [event.id, event])));
}

export interface SimulatedWorker {
  name: string;
  worker: Worker;
  /** A worker that is cut off goes on running, and neither sends nor hears. */
  state: 'up' | 'cut off' | 'dead';
  /** It has sent a request that has had neither its answer nor its timeout. */
  isAsking: boolean;
  largestRequest: number;
}

/** The real dispatcher and the real workers, on Jest's fake timers and a network that the test controls. */
export class Cluster {
  readonly store = new MemoryStore();
  readonly workers: SimulatedWorker[] = [];
  /** Each attempt that began, in order. */
  readonly runs: { key: string; worker: string; data: JsonObject }[] = [];
  /** The delay of each copy of a message that arrives: none loses it, and two repeat it. */
  network: () => number[] = () => [1];
  /** What every action does. */
  act = async (data: JsonObject): Promise<JsonObject> => {
    await sleep(Number(data.ms ?? 0));
    return {};
  };
  batcher!: CommitBatcher;
  private dispatch!: Dispatch;
  private read = 0;

  constructor(private readonly hooks: Hook[]) {
    setInterval(() => {
      this.batcher
        .run([], ({ workers }) => {
          workers.tick(true);
        })
        .catch(ignore);
    }, HEARTBEAT_MS);
  }

  /** Starts a dispatcher from the store. The one before it can commit no more. */
  async startDispatcher() {
    const store = this.store as unknown as EventStore;
    const history = this.hooks.map((each): DefinitionFact => ({
      type: 'hook:defined',
      subject: each.id,
      data: { hook: each, version: 1 },
    }));
    const dispatch = new Dispatch({
      ...{ log, leaseTicks: LEASE_MS / HEARTBEAT_MS, restoredThrough: 0 },
      later: (step) => void batcher.run([], step).catch(ignore),
    });
    const metrics = { started: ignore, ended: ignore };
    dispatch.plugins = [
      new Executions(dispatch, { store, definitions: new Definitions(history), actions: [], metrics }),
    ];
    const workers = new Workers(dispatch, { issue: attemptKey }, () => '');
    const fence = { name: 'dispatcher', epoch: ++this.store.epoch };
    const batcher: CommitBatcher = new CommitBatcher(store, fence, { dispatch, workers }, (queue) => {
      for (const to of this.workers) this.send(to, to.worker.wake.bind(to.worker, queue));
    });
    await dispatch.rateLimits.load(store, longestRateWindow(history));
    dispatch.recover(await loadJobs(store, await store.openStreams(), dispatch.kinds));
    [this.dispatch, this.batcher, this.read] = [dispatch, batcher, this.store.checkpoint];
    this.follow();
    return this;
  }

  startWorker(slots = 2, queue = 'job') {
    const name = `worker-${this.workers.length}`;
    const worker = new Worker({
      ...{ service: name, slots: { [queue]: slots }, maxMessageBytes: MIB, log },
      workspace: new Workspace('.'),
      ask: (request) => this.ask(simulated, request),
      executors: [
        {
          type: 'job',
          isRecorded: false,
          execute: (_fields, _renderer, { key, number, event }) => {
            this.runs.push({ key: `${key}/${number}`, worker: name, data: event.data as JsonObject });
            return this.act(event.data as JsonObject);
          },
        },
      ],
    });
    const simulated: SimulatedWorker = { name, worker, state: 'up', isAsking: false, largestRequest: 0 };
    this.workers.push(simulated);
    void worker.start();
    return simulated;
  }

  emit(type: string, subject?: string, data: JsonObject = {}) {
    this.store.add(draft({ type, subject, data }, { source: 'test', time: new Date().toISOString() }));
    this.follow();
  }

  async pass(ms: number) {
    await jest.advanceTimersByTimeAsync(ms);
  }

  /** The type of each execution's latest record, oldest execution first. */
  get statuses() {
    const records = this.store.events.filter(({ stream }) => stream !== undefined);
    return [
      ...new Map(records.map(({ stream, type }) => [stream, type.replace(/@?execution:/, '')])).values(),
    ];
  }

  private follow() {
    const events = this.store.events.slice(this.read).filter(({ stream }) => stream === undefined);
    this.read = this.store.events.length;
    const { dispatch, batcher } = this;
    dispatch
      .prepare(events)
      .then((jobs) =>
        batcher.run(jobs, () => {
          for (const event of events) dispatch.handle(event);
        }),
      )
      .catch(ignore);
  }

  private async ask(from: SimulatedWorker, request: WorkRequest) {
    const text = JSON.stringify(request);
    from.largestRequest = Math.max(from.largestRequest, Buffer.byteLength(text));
    from.isAsking = true;
    const answer = await new Promise<WorkAnswer | undefined>((resolve) => {
      setTimeout(resolve, REQUEST_TIMEOUT_MS, undefined);
      const arrive = () => {
        const jobs = [...request.running, ...request.results].map(({ job }) => job);
        this.batcher
          .run(jobs, ({ workers }) => workers.receive(JSON.parse(text) as WorkRequest))
          .then((given) => {
            this.send(from, resolve.bind(undefined, given));
          }, ignore);
      };
      if (from.state === 'up') for (const delay of this.network()) setTimeout(arrive, delay);
    });
    from.isAsking = false;
    return answer;
  }

  private send(to: SimulatedWorker, deliver: () => void) {
    for (const delay of this.network())
      setTimeout(() => {
        if (to.state === 'up') deliver();
      }, delay);
  }
}
