import { isHandlerQueue } from '#contracts';
import type { Commit, HooklineEvent } from '#contracts';

export type Stop = () => void;

/** Resolving with `undefined` leaves the request to another process. */
export type Responder = (request: unknown) => Promise<unknown>;

export interface Signals {
  committed: Commit;
  /** A commit has changed the definitions. Those that care for nothing else need not read every commit. */
  'definitions-changed': Commit;
  /** An event of this type is about to be committed. */
  appending: string;
  /** A reader waits for the read models to reach this position. */
  'projection-awaited': number;
  /** The read models have reached this position. */
  projected: number;
  /** The dispatcher has started the hooks of the events up to this position. */
  dispatched: number;
  'api-url': string;
  /** A branch of the repository may have moved, at this time. */
  'branches-moved': number;
  /** What kept a branch from being moved may be out of the way, at this time. */
  'checkout-changed': number;
  [name: `work.${string}`]: string;
}

export type Signal = keyof Signals;

/** Each queue has a signal of its own, so that other workers sleep on. Handlers share one: users choose their names. */
export function workSignal(queue: string): `work.${string}` {
  return `work.${isHandlerQueue(queue) ? 'handlers' : queue}`;
}

export interface NatsOptions {
  /** The paths of a credentials file, and of PEM files. */
  creds?: string;
  ca?: string;
  cert?: string;
  key?: string;
  replicas?: number;
  maxBytes?: number;
}

export const RELAY_HEALTH = 'relay.health';
export type RelayHealth = { problem?: string };

export type Publication = [event: HooklineEvent, previous: number];

export class NoAnswer extends Error {}

/** The bus may lose or repeat any message; the store is the source of truth. */
export abstract class Bus {
  abstract readonly kind: 'in-process' | 'nats';
  abstract readonly connected: boolean;
  abstract readonly maxMessageBytes: number;

  abstract outages(): Promise<string[]>;

  /** Throws if the server refuses the stream of events, and keeps trying if the server is only out of order. */
  abstract keepStream(): Promise<void>;
  abstract streamProblem(): Promise<string | undefined>;

  /** Stores an event for outside listeners. `previous` is the position of the one published before it. */
  abstract publish(event: HooklineEvent, previous: number): Promise<void>;

  /** Stores events with one acknowledgement for all. Unless it returns true, each must be published again. */
  abstract publishAtOnce(events: Publication[]): Promise<boolean>;

  /** A hint to whoever is listening now. The handlers of one process share the value, and must not change it. */
  abstract signal<Name extends Signal>(name: Name, value: Signals[Name]): void;
  abstract onSignal<Name extends Signal>(name: Name, handler: (value: Signals[Name]) => void): Stop;

  /** Every responder is asked, and the first answer counts. Throws `NoAnswer` when none comes. */
  abstract request(name: string, request: unknown, timeoutMs: number): Promise<unknown>;
  abstract respond(name: string, responder: Responder): Stop;

  /** Answers what outsiders send to `NAMESPACE.ingest`. Each message goes to one process. */
  abstract ingest(take: (body: Uint8Array) => Promise<object>): Stop;

  abstract close(): Promise<void>;
}
