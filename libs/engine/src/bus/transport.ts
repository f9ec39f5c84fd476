import { ClientProxy, Server } from '@nestjs/microservices';
import type { CustomTransportStrategy, ReadPacket, WritePacket } from '@nestjs/microservices';
import { lastValueFrom } from 'rxjs';
import type { Bus, Signal, Signals, Stop } from './bus.js';

const REQUEST_TIMEOUT_MS = 3000;

export class BusServer extends Server implements CustomTransportStrategy {
  private readonly listening: Stop[] = [];

  constructor(private readonly bus: Bus) {
    super();
  }

  listen(started: () => void): void {
    for (const [pattern, handler] of this.messageHandlers) {
      const call = async (payload: unknown): Promise<unknown> =>
        lastValueFrom(this.transformToObservable(await handler(payload)), { defaultValue: undefined });
      const notify = (payload: unknown): void =>
        void call(payload).catch(this.logger.error.bind(this.logger));
      this.listening.push(
        handler.isEventHandler
          ? this.bus.onSignal(pattern as Signal, notify)
          : this.bus.respond(pattern, call),
      );
    }
    started();
  }

  close(): void {
    for (const stop of this.listening.splice(0)) stop();
  }

  on(): never {
    throw new Error('the bus has no connection events; read `unwrap().connected`');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }
}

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

  protected dispatchEvent<T>({ pattern, data }: ReadPacket<Signals[Signal]>): Promise<T> {
    this.bus.signal(pattern as Signal, data);
    return Promise.resolve(undefined as T);
  }
}
