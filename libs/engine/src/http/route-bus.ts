import { Injectable } from '@nestjs/common';
import { CommandBus, CommandHandler, QueryBus, QueryHandler } from '@nestjs/cqrs';
import type { RouteTable } from '../api/definition.js';
import type { Answer, Input } from './handlers.js';

export interface HandlerProvider {
  routes: Record<string, (input: never) => unknown>;
}

class RouteMessage {
  constructor(
    readonly route: string,
    readonly input: object,
  ) {}
}

class RouteCommand extends RouteMessage {}
class RouteQuery extends RouteMessage {}

@Injectable()
export class RouteBus {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  /** The table gives the types. Nothing is checked here, neither the input nor the caller's rights. */
  send<Table, Name extends keyof Table & string>(
    _table: Table,
    route: Name,
    input: Input<Table, Name>,
  ): Promise<Answer<Table[Name]>> {
    return route.startsWith('GET ')
      ? this.queries.execute(new RouteQuery(route, input))
      : this.commands.execute(new RouteCommand(route, input));
  }
}

/** The constructor throws if a route has no handler, or two. */
export class Router {
  private readonly handlers = new Map<string, (input: never) => unknown>();

  constructor(table: RouteTable, providers: HandlerProvider[]) {
    for (const route of Object.keys(table)) {
      const owners = providers.filter(({ routes }) => route in routes);
      const handler = owners[0]?.routes[route];
      if (!handler)
        throw new Error(
          `the route ${route} has no handler; list its class in its feature's orchestrator/index.ts`,
        );
      if (owners.length > 1)
        throw new Error(
          `the route ${route} has more than one handler: ${owners.map(({ constructor }) => constructor.name).join(', ')}`,
        );
      this.handlers.set(route, handler);
    }
  }

  async handle({ route, input }: RouteMessage): Promise<unknown> {
    return await this.handlers.get(route)?.(input as never);
  }
}

@Injectable()
abstract class RouteMessageHandler {
  constructor(private readonly router: Router) {}

  execute(message: RouteMessage): Promise<unknown> {
    return this.router.handle(message);
  }
}

@CommandHandler(RouteCommand)
export class RouteCommandHandler extends RouteMessageHandler {}

@QueryHandler(RouteQuery)
export class RouteQueryHandler extends RouteMessageHandler {}
