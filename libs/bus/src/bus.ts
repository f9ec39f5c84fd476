import type { HooklineEvent } from '#contracts';

export type Stop = () => void;

/** Takes a slot until it settles. A message that it does not acknowledge is delivered again. */
export type QueueHandler = (message: unknown, acknowledge: () => void) => Promise<void>;

/** Resolving with `undefined` leaves the request to another process. */
export type Responder = (request: unknown) => Promise<unknown>;

/** The store has more: `committed` follows every commit, and `publishable` one that has something for the relay. `offered` is work for a handler that the SDK serves. */
export type Signal = 'committed' | 'publishable' | 'offered';

export class NoAnswer extends Error {}

/** The bus only delivers. It may lose or repeat anything, and the store makes up for both. */
export abstract class Bus {
  abstract readonly kind: 'in-process' | 'nats';
  abstract readonly connected: boolean;

  /** `previous` is the position of the event published before this one, by which a reader sees a gap. */
  abstract publish(event: HooklineEvent, previous: number): Promise<void>;
  abstract subscribe(handler: (event: HooklineEvent, previous: number) => void): Stop;

  /** A hint to whoever is listening now. */
  abstract signal(name: Signal): void;
  abstract onSignal(name: Signal, handler: () => void): Stop;

  /** Every responder is asked, and the first answer counts. Throws `NoAnswer` when none comes. */
  abstract request(name: string, request: unknown, timeoutMs: number): Promise<unknown>;
  abstract respond(name: string, responder: Responder): Stop;

  /** Answers what outsiders send to `NAMESPACE.ingest`. Each message goes to one process. */
  abstract ingest(take: (body: Uint8Array) => Promise<object>): Stop;

  abstract enqueue(queue: string, message: unknown): Promise<void>;
  /** Takes messages only for free slots, so none waits behind a busy consumer. */
  abstract consume(queue: string, slots: number, handler: QueueHandler): Promise<Stop>;
  /** How many messages of a queue are not yet acknowledged, and can still be delivered. */
  abstract depth(queue: string): Promise<number>;

  abstract close(): Promise<void>;
}
