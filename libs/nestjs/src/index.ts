import { Server } from '@nestjs/microservices';
import type { CustomTransportStrategy } from '@nestjs/microservices';
import picomatch from 'picomatch';
import { lastValueFrom } from 'rxjs';
import { canonicalType, isReserved } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { connect } from '#sdk';
import type { ConnectOptions, Hookline, ListenOptions, Subscription } from '#sdk';

export interface HooklineServerOptions extends ConnectOptions, ListenOptions {
  /** The name of the durable listener that feeds all of the microservice's handlers. */
  name: string;
}

/** What `@Ctx()` gives. */
export interface HooklineContext {
  attempt: number;
  replayed: boolean;
}

/** A NestJS transport. Each `@EventPattern` is an event type or a pattern, and its `@Payload()` is the whole event. */
export class HooklineServer extends Server implements CustomTransportStrategy {
  private hookline?: Hookline;
  private subscription?: Subscription;

  constructor(private readonly options: HooklineServerOptions) {
    super();
  }

  async listen(started: (error?: unknown) => void): Promise<void> {
    const routes = [...this.messageHandlers]
      .filter(([, handler]) => handler.isEventHandler)
      .map(([pattern, handler]) => ({
        type: canonicalType(pattern),
        matches: picomatch(canonicalType(pattern), { nocase: true }),
        handler,
      }));
    const deliver = async (event: HooklineEvent, context: HooklineContext): Promise<void> => {
      for (const { type, matches, handler } of routes) {
        if (!matches(event.type) || (type.includes('*') && isReserved(event.type))) continue;
        await lastValueFrom(this.transformToObservable(await handler(event, context)), {
          defaultValue: undefined,
        }).catch(rethrow);
      }
    };
    const onError = (error: unknown): void => {
      this.logger.warn((error as Error).message);
    };

    try {
      this.hookline = connect(this.options);
      this.subscription = this.hookline.listen(
        this.options.name,
        routes.map(({ type }) => type),
        deliver,
        { onError, ...this.options },
      );
      await this.subscription.ready;
      this.subscription.done.catch((error: unknown) => {
        this.logger.error(error);
      });
      started();
    } catch (error) {
      started(error);
    }
  }

  async close(): Promise<void> {
    await this.subscription?.close().catch(() => undefined);
  }

  on(): never {
    throw new Error('this transport has no connection events; pass onError');
  }

  /** The SDK's client. */
  unwrap<T>(): T {
    return this.hookline as T;
  }
}

/** Nest has logged the handler's own error, and hands on a plain object in its place. */
function rethrow(failure: unknown): never {
  throw failure instanceof Error ? failure : new Error(JSON.stringify(failure));
}
