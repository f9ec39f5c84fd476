import { ClientProxy, EventPattern, Server } from '@nestjs/microservices';
import type { CustomTransportStrategy, MessageHandler, ReadPacket, WritePacket } from '@nestjs/microservices';
import picomatch from 'picomatch';
import { lastValueFrom } from 'rxjs';
import { canonicalType } from '#contracts';
import type { Bus, Stop } from './bus.js';

export interface EventContext {
  /** The position of the event published before this one. */
  previous: number;
}

export interface QueueContext {
  acknowledge: () => void;
}

const QUEUE = 'queue ';
const REQUEST_TIMEOUT_MS = 3000;

/** Marks the handler of a work queue. It holds a slot until it settles. */
export function QueuePattern(queue: string): MethodDecorator {
  return EventPattern(QUEUE + queue) as MethodDecorator;
}

/**
 * Serves a Nest microservice on either bus: `@MessagePattern` answers requests, `@EventPattern` takes live events
 * by type or pattern, and `@QueuePattern` takes acknowledged work.
 */
export class BusServer extends Server implements CustomTransportStrategy {
  private readonly listening: Stop[] = [];
  private readonly consuming: Stop[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly slots: number,
  ) {
    super();
  }

  async listen(started: (error?: unknown) => void): Promise<void> {
    try {
      for (const [pattern, handler] of this.messageHandlers) await this.bind(pattern, handler);
      started();
    } catch (error) {
      started(error);
    }
  }

  /** The first step of a shutdown: requests are still answered while running work drains. */
  stopConsuming(): void {
    for (const stop of this.consuming.splice(0)) stop();
  }

  close(): void {
    this.stopConsuming();
    for (const stop of this.listening.splice(0)) stop();
  }

  on(): never {
    throw new Error('the bus has no connection events; read `unwrap().connected`');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }

  private async bind(pattern: string, handler: MessageHandler): Promise<void> {
    const call = async (payload: unknown, context?: EventContext | QueueContext): Promise<unknown> =>
      lastValueFrom(this.transformToObservable(await handler(payload, context)), { defaultValue: undefined });

    if (!handler.isEventHandler) {
      this.listening.push(this.bus.respond(pattern, call));
    } else if (pattern.startsWith(QUEUE)) {
      const stop = await this.bus.consume(
        pattern.slice(QUEUE.length),
        this.slots,
        async (message, acknowledge) => {
          await call(message, { acknowledge });
        },
      );
      this.consuming.push(stop);
    } else {
      const matches = picomatch(canonicalType(pattern), { nocase: true });
      const stop = this.bus.subscribe((event, previous) => {
        if (!matches(event.type)) return;
        call(event, { previous }).catch((error: unknown) => {
          this.logger.error(error);
        });
      });
      this.listening.push(stop);
    }
  }
}

/** The calling side: `send` makes a request, and `emit` puts a message on a work queue. */
export class BusClient extends ClientProxy {
  constructor(private readonly bus: Bus) {
    super();
  }

  connect(): Promise<Bus> {
    return Promise.resolve(this.bus);
  }

  close(): void {
    // The bus belongs to the process, which closes it.
  }

  unwrap<T>(): T {
    return this.bus as T;
  }

  protected publish({ pattern, data }: ReadPacket, reply: (packet: WritePacket) => void): () => void {
    this.bus.request(pattern as string, data, REQUEST_TIMEOUT_MS).then(
      (response) => {
        reply({ response, isDisposed: true });
      },
      (err: unknown) => {
        reply({ err });
      },
    );
    return () => undefined;
  }

  protected async dispatchEvent<T>({ pattern, data }: ReadPacket): Promise<T> {
    await this.bus.enqueue(pattern as string, data);
    return undefined as T;
  }
}
