import type { JsonObject } from '#contracts';
import type { EventOf } from './event-types.js';
import type { HandleOptions, Handler } from './handle.js';
import { HttpClient } from './http-client.js';
import { ListenerCopy } from './listen.js';
import type { ListenOptions, OnEvent } from './listen.js';
import { subscribe } from './subscription.js';
import type { Subscription } from './subscription.js';

/** The client for Node: every route, and the listeners and handlers that run in this process. */
export class Hookline extends HttpClient {
  /** Durable under its name: each matching event comes at least once, in order, to one copy of the listener. */
  listen<const Pattern extends string>(
    name: string,
    types: Pattern | Pattern[],
    onEvent: OnEvent<EventOf<Pattern>>,
    options: ListenOptions = {},
  ): Subscription {
    const copy = new ListenerCopy(this.connection, name, [types].flat(), onEvent as OnEvent, options);
    return subscribe((signal, isReady) => copy.run(signal, isReady));
  }

  /** Serves the `custom` actions that name this handler, unless `.hookline/handlers` has a file of that name. */
  handle<Params = JsonObject>(
    name: string,
    handler: Handler<Params>,
    options: HandleOptions = {},
  ): Subscription {
    return subscribe(async (signal, isReady) => {
      const { serveHandler } = await import('./handle.js');
      await serveHandler(this.connection, { name, handler: handler as Handler, options }, signal, isReady);
    });
  }
}
