import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Json, JsonObject } from '#contracts';
import type { HostReply, HostRequest } from './protocol.js';

/** The program in which one handler runs, so that its crash, endless loop or `process.exit` spares the worker. */

type Handler = (params: JsonObject, context: object) => Json | undefined | Promise<Json | undefined>;

const file = process.argv[2] as string;
const running = new Map<number, AbortController>();

async function call(id: number, params: JsonObject, context: JsonObject): Promise<void> {
  const stop = new AbortController();
  running.set(id, stop);
  try {
    const { default: handler } = (await import(pathToFileURL(file).href)) as { default?: Handler };
    if (typeof handler !== 'function')
      throw new Error(`${basename(file)} must export a function as its default`);
    reply({ id, value: await handler(params, { ...context, signal: stop.signal }) });
  } catch (error) {
    reply(
      error instanceof Error
        ? { id, error: error.message, stack: error.stack }
        : { id, error: String(error) },
    );
  } finally {
    running.delete(id);
  }
}

function reply(message: HostReply): void {
  process.send?.(message);
}

process.on('message', (request: HostRequest) => {
  if ('abort' in request) running.get(request.id)?.abort();
  else void call(request.id, request.params, request.context);
});

// The worker has died, and what the handler started must not outlive it.
process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'));
