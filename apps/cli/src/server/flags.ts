import type { ServiceName } from './services.js';

/** What put an `up` in the background: `up --detach`, or the service manager. */
export const STARTED_BY = ['detach', 'service'] as const;
export type StartedBy = (typeof STARTED_BY)[number];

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
