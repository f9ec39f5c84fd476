import { firstValueFrom } from 'rxjs';
import { dispatcherPattern } from '#contracts';
import type { DispatcherAnswer, DispatcherRequest, DispatcherRequests } from '#contracts';
import { NoAnswer } from './bus.js';
import type { BusClient } from './transport.js';

export class DispatcherClient {
  constructor(private readonly client: BusClient) {}

  /** `undefined` when no dispatcher is active, or the bus is down. */
  async ask<Name extends keyof DispatcherRequests>(
    name: Name,
    request: DispatcherRequest<Name>,
  ): Promise<DispatcherAnswer<Name> | undefined> {
    try {
      return await firstValueFrom(this.client.send<DispatcherAnswer<Name>>(dispatcherPattern(name), request));
    } catch (error) {
      if (error instanceof NoAnswer) return undefined;
      throw error;
    }
  }
}
