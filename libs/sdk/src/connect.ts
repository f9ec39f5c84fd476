import { Hookline } from './client.js';
import { findConnection } from './find-connection.js';
import type { ConnectOptions } from './find-connection.js';

export type { ConnectOptions };

/** Finds the server and its token: from the options, else the environment, else the workspace around this folder. */
export function connect(options: ConnectOptions = {}): Hookline {
  return new Hookline(findConnection(options));
}
