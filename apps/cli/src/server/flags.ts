import type { ServiceName } from './services.js';

/** What put an `up` in the background: `up --detach`, or the service manager. */
export const STARTED_BY = ['detach', 'service'] as const;
export type StartedBy = (typeof STARTED_BY)[number];

/** How a service tells `up --cluster` that its store is gone, so that the cluster stops and does not start it again. */
export const STORE_LOST_EXIT_CODE = 74;

/** The options of `up` and `serve`. */
export interface ServerFlags {
  port?: number;
  host: string;
  trust?: boolean;
  concurrency: number;
  cluster?: boolean;
  scale?: Partial<Record<ServiceName, number>>;
  detach?: boolean;
  /** Says that this process's output goes to the workspace's log file. */
  startedBy?: StartedBy;
}
