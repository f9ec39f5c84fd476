import { Hookline } from './client.js';
import { findConnection } from './find-connection.js';
import type { ConnectOptions } from './find-connection.js';

export type { ConnectOptions };

export function connect(options: ConnectOptions = {}): Hookline {
  return new Hookline(findConnection(options));
}
