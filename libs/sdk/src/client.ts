import type { JsonObject } from '#contracts';
import type { Call } from './call.js';
import type { EventOf } from './event-types.js';
import type { HandleOptions, Handler } from './handle.js';
import { open, send } from './http.js';
import type { Connection } from './http.js';
import { ListenerCopy } from './listen.js';
import type { ListenOptions, OnEvent } from './listen.js';
import { Routes } from './routes.js';
import { subscribe } from './subscription.js';
import type { Subscription } from './subscription.js';

/** The client for Node: every route, and the listeners and handlers that run in this process. */
export class Hookline extends Routes {
  constructor(readonly connection: Connection) {
    super();
  }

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

  protected send<Answer>(call: Call): Promise<Answer> {
    return send(this.connection, call);
  }

  protected open(call: Call): Promise<AsyncIterable<Uint8Array>> {
    return open(this.connection, call);
  }
}
