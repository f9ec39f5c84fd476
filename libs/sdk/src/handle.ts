import { once } from 'node:events';
import { handlerQueue, HooklineError } from '#contracts';
import type { DispatcherAnswer, DispatcherRequest, DispatcherRequests, Json, JsonObject } from '#contracts';
import { contextOf, outputOf, Worker } from '#worker/runtime';
import type { Executor } from '#worker/runtime';
import { Workspace } from '#workspace';
import { send } from './http.js';
import type { Connection } from './http.js';
import { persistently, reporter } from './subscription.js';
import type { SubscriptionOptions } from './subscription.js';

export interface HandleOptions extends SubscriptionOptions {
  /** How many calls run at once. Default: 16. */
  concurrency?: number;
}

/** The event's variables, and these. */
export type HandlerContext = Record<string, unknown> & {
  /** Aborts on a timeout or a cancellation. */
  signal: AbortSignal;
  attempt: number;
  /** The same for every attempt. */
  idempotencyKey: string;
  /** `HOOKLINE_URL` and a `HOOKLINE_TOKEN` under which calls keep their cause. */
  env: Record<string, string>;
};

export type Handler<Params = JsonObject> = (params: Params, context: HandlerContext) => unknown;

const DRAIN_MS = 10_000;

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
  const call = <Name extends keyof DispatcherRequests>(
    request: Name,
    body: DispatcherRequest<Name>,
    until?: AbortSignal,
  ): Promise<DispatcherAnswer<Name>> =>
    send(connection, { method: 'POST', path: ['work', request], body, signal: until });
  const say = (_details: object, message: string): void => {
    report(new Error(message));
  };
  const worker = new Worker(
    name,
    [executorOf(queue, handler)],
    // To a worker every failure is silence, and it asks again. The loop below reports outages and ends on a refusal.
    { ask: (request, body) => call(request, body).catch(() => undefined) },
    Workspace.around(process.cwd()),
    { debug: String, info: String, warn: say, error: say },
  );

  const running = new Set<Promise<void>>();
  const stopped = once(signal, 'abort');
  try {
    await persistently(
      () => call('heartbeat', { worker: worker.id, queues: [queue], claims: [], programs: {} }, signal),
      signal,
      report,
    );
    await worker.start();
    isReady();
    while (!signal.aborted) {
      const fetched = await persistently(
        () => call('offers', { queue, most: concurrency - running.size }, signal),
        signal,
        report,
      );
      for (const offer of fetched?.offers ?? []) {
        const slot: Promise<void> = worker
          .take(queue, offer, () => undefined)
          .finally(() => running.delete(slot));
        running.add(slot);
      }
      if (running.size >= concurrency) await Promise.race([...running, stopped]);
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
