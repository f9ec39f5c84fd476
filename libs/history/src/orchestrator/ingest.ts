import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { HooklineError, messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import type { Stop } from '#engine/bus';
import { problemOf, Startup } from '#engine/service';
import { parseBody } from '../../../engine/src/http/json-body.js';
import { EmitEvents } from './events.commands.js';
import { readEvents } from './read-events.js';

/** Accepts events over NATS, as `POST /v1/events` does. NATS's own access control applies, so there is no token. */
@Injectable()
export class Ingest implements OnApplicationBootstrap, OnModuleDestroy {
  private stop?: Stop;

  constructor(
    private readonly bus: Bus,
    private readonly commands: CommandBus,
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
      const body = parseBody(bytes);
      const items = await this.commands.execute(new EmitEvents({}, readEvents(body)));
      return Array.isArray(body) ? { items } : { ...items[0] };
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
