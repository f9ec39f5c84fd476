import type { ServiceName } from './services.js';

/** The options of `up` and `serve`. */
export interface ServerFlags {
  port?: number;
  host: string;
  trust?: boolean;
  concurrency: number;
  cluster?: boolean;
  scale?: Partial<Record<ServiceName, number>>;
}
