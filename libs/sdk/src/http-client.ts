import type { Call } from './call.js';
import { open, send } from './http.js';
import type { Connection } from './http.js';
import { Routes } from './routes.js';

/** Every route, from Node. A worker uses this class and not `Hookline`, whose `handle` imports the worker. */
export class HttpClient extends Routes {
  constructor(readonly connection: Connection) {
    super();
  }

  protected send<Answer>(call: Call): Promise<Answer> {
    return send(this.connection, call);
  }

  protected open(call: Call): Promise<AsyncIterable<Uint8Array>> {
    return open(this.connection, call);
  }
}
