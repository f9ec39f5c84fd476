import { register } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Json, JsonObject } from '#contracts';
import { batched } from './protocol.js';
import type { HostReply, HostRequest } from './protocol.js';

/** The program in which one handler runs, so that its crash, endless loop or `process.exit` spares the worker. */

type Handler = (params: JsonObject, context: object) => Json | undefined | Promise<Json | undefined>;

const file = process.argv[2] as string;
const running = new Map<number, AbortController>();
/** Each `import()` would go to the loader's thread and back. */
let loading: Promise<{ default?: Handler }> | undefined;
const reply = batched<HostReply>((replies) => process.send?.(replies));

async function callHandler(id: number, params: JsonObject, context: JsonObject): Promise<void> {
  const stop = new AbortController();
  running.set(id, stop);
  try {
    const { default: handler } = await (loading ??= import(pathToFileURL(file).href) as Promise<{
      default?: Handler;
    }>);
    if (typeof handler !== 'function')
      throw new Error(`${basename(file)} must export a function as its default`);
    const value = await handler(params, { ...context, signal: stop.signal });
    // What cannot be sent must fail this call, and not the others of its batch.
    JSON.stringify(value);
    reply({ id, value });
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

function serveSources(sources: Record<string, string>): void {
  const byUrl = Object.entries(sources).map(
    ([path, text]) => [pathToFileURL(join(dirname(file), path)).href, text] as const,
  );
  register('./sources-loader.js', import.meta.url, { data: Object.fromEntries(byUrl) });
}

process.on('message', (requests: HostRequest[]) => {
  for (const request of requests) {
    if ('sources' in request) serveSources(request.sources);
    else if ('abort' in request) running.get(request.id)?.abort();
    else void callHandler(request.id, request.params, request.context);
  }
});
