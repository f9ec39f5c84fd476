import type { ServiceName } from './services.js';

export const STARTED_BY = ['detach', 'service'] as const;
export type StartedBy = (typeof STARTED_BY)[number];

/** How a service tells `up --cluster` that its store is gone, so that the cluster stops and does not start it again. */
export const STORE_LOST_EXIT_CODE = 74;

export interface ServerFlags {
  port?: number;
  host: string;
  trust?: boolean;
  concurrency: number;
  cluster?: boolean;
  remote?: boolean;
  scale?: Partial<Record<ServiceName, number>>;
  detach?: boolean;
  startedBy?: StartedBy;
}
