import { Module } from '@nestjs/common';
import type { Provider, Type } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import type { RouteTable } from '../api/definition.js';
import { controllerFor } from './controller.js';
import { ROUTE_TABLE } from './openapi.js';
import { Router } from './route-bus.js';
import type { HandlerProvider } from './route-bus.js';

export interface Part {
  handlers: Type<HandlerProvider>[];
  providers: Provider[];
  /** The providers that act by themselves. The offline service leaves them out, so that it starts no work. */
  background?: Provider[];
}

export function apiModule(table: RouteTable, parts: Part[], others: Provider[]): Type {
  const handlers = parts.flatMap((part) => part.handlers);

  @Module({
    imports: [CqrsModule.forRoot()],
    controllers: [controllerFor(table)],
    providers: [
      ...handlers,
      ...parts.flatMap(({ providers }) => providers),
      ...others,
      { provide: ROUTE_TABLE, useValue: table },
      {
        provide: Router,
        inject: handlers,
        useFactory: (...found: HandlerProvider[]) => new Router(table, found),
      },
    ],
  })
  class ApiModule {}
  return ApiModule;
}
