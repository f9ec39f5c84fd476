import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { handlerQueue, HooklineError, MIB } from '#contracts';
import type { Json, JsonObject, WorkAnswer } from '#contracts';
import { contextOf, outputOf, Worker } from '#engine/worker/runtime';
import type { Executor } from '#engine/worker/runtime';
import { Workspace } from '#workspace';
import { open, send } from './http.js';
import type { Connection } from './http.js';
import { pause, untilAnswered, reporter } from './subscription.js';
import type { SubscriptionOptions } from './subscription.js';

export interface HandleOptions extends SubscriptionOptions {
  /** How many calls run at once. Default: 16. */
  concurrency?: number;
}

/** The event's variables, beside the fields below. */
export type HandlerContext = Record<string, unknown> & {
  /** Aborts on a timeout or a cancellation. */
  signal: AbortSignal;
  attempt: number;
  /** Every attempt at one action has the same key. */
  idempotencyKey: string;
  /** `HOOKLINE_URL` and a `HOOKLINE_TOKEN` under which calls keep their cause. */
  env: Record<string, string>;
};

export type Handler<Params = JsonObject> = (params: Params, context: HandlerContext) => unknown;

const DRAIN_MS = 10_000;
const ANSWER_MS = 5000;
const RECONNECT_MS = 100;

/** A worker like Hookline's own, for one `custom` handler, that reaches the dispatcher through the API. */
export async function serveHandler(
  connection: Connection,
  { name, handler, options }: { name: string; handler: Handler; options: HandleOptions },
  signal: AbortSignal,
  isReady: () => void,
): Promise<void> {
  const { concurrency = 16 } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new HooklineError('invalid-request', 'concurrency must be a whole number, 1 or more');
  const [queue, report] = [handlerQueue(name), reporter(`handler ${name}`, options)];
  const say = (_details: object, message: string): void => {
    report(new Error(message));
  };
  const worker = new Worker({
    service: name,
    executors: [executorOf(queue, handler)],
    slots: { [queue]: concurrency },
    // The worker treats a failed request as unanswered, and repeats it. The loop below reports outages and ends on a
    // refusal.
    ask: (body) =>
      send<WorkAnswer>(connection, {
        method: 'POST',
        path: ['work'],
        body,
        signal: AbortSignal.timeout(ANSWER_MS),
      }).catch(() => undefined),
    // The orchestrator passes each request on to the bus, whose limit is not known here.
    maxMessageBytes: MIB,
    workspace: Workspace.around(process.cwd()),
    log: { debug: String, info: String, warn: say, error: say },
  });
  const openSignals = (): Promise<IncomingMessage> =>
    open(connection, { method: 'GET', path: ['work', 'signals'], query: { queue }, signal });

  let signals = await untilAnswered(openSignals, signal, report);
  if (!signals) return;
  try {
    await worker.start();
    isReady();
    while (signals) {
      // Any byte means that the queue has new work. The server sends one at once, for work that arrived before the stream
      // opened.
      await finished(signals.on('data', worker.wake.bind(worker, queue))).catch(() => undefined);
      await pause(RECONNECT_MS, signal);
      signals = await untilAnswered(openSignals, signal, report);
    }
  } finally {
    await worker.drain(DRAIN_MS);
  }
}

function executorOf(queue: string, handler: Handler): Executor {
  return {
    type: 'custom',
    queue,
    isRecorded: false,
    execute: async ({ params = {} }, renderer, attempt) => {
      const { signal } = attempt;
      const called = handler(renderer.data(params as JsonObject), { ...contextOf(attempt), signal });
      // A function in this process cannot be killed, so one that ignores its signal is left behind.
      const value: unknown = await Promise.race([called, once(signal, 'abort')]);
      signal.throwIfAborted();
      return outputOf((JSON.parse(JSON.stringify({ value })) as { value?: Json }).value, attempt);
    },
  };
}
