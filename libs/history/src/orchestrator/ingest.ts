import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { HooklineError, messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import type { Stop } from '#engine/bus';
import { parseBody, RouteBus } from '#engine/http';
import { problemOf, Startup } from '#engine/service';
import { EVENT_ROUTES } from '../api/event-routes.js';

/** Events that arrive over NATS carry no token: NATS's own access control applies. */
@Injectable()
export class Ingest implements OnApplicationBootstrap, OnModuleDestroy {
  private stop?: Stop;

  constructor(
    private readonly bus: Bus,
    private readonly routes: RouteBus,
    private readonly startup: Startup,
  ) {}

  onApplicationBootstrap(): void {
    this.startup.at('announce', () => {
      this.stop = this.bus.ingest((bytes) => this.take(bytes));
    });
  }

  onModuleDestroy(): void {
    this.stop?.();
  }

  private async take(bytes: Uint8Array): Promise<object> {
    try {
      return await this.routes.send(EVENT_ROUTES, 'POST /v1/events', { caller: {}, body: parseBody(bytes) });
    } catch (error) {
      if (error instanceof HooklineError) return problemOf(error);
      return problemOf(
        new HooklineError(
          'unavailable',
          `it may not have been stored (${messageOf(error)}); send it again with the same id`,
        ),
      );
    }
  }
}
