import {
  Controller,
  createParamDecorator,
  HttpCode,
  RequestMapping,
  RequestMethod,
  Res,
} from '@nestjs/common';
import type { ExecutionContext, Type } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply } from 'fastify';
import { ZodObject } from 'zod';
import { HooklineError, LABEL, LABEL_RULE, suggestion } from '#contracts';
import type { RouteDefinition, RouteTable } from '../api/definition.js';
import type { Permission } from '../api/permissions.js';
import type { AuthenticatedRequest } from './caller.js';
import { RouteBus } from './route-bus.js';
import { checkedJson, checkedQuery, requireEventSize } from './validation.js';

export const Allow = Reflector.createDecorator<Permission>();

export function controllerFor(table: RouteTable): Type {
  @Controller()
  class RouteController {
    constructor(readonly bus: RouteBus) {}
  }

  const { prototype } = RouteController;
  for (const [name, route] of Object.entries(table)) {
    const [method, path] = name.split(' ') as [keyof typeof RequestMethod, string];
    const descriptor = {
      value(this: RouteController, input: never): Promise<unknown> {
        return this.bus.send(table, name as keyof RouteTable, input);
      },
    };
    Object.defineProperty(prototype, name, descriptor);
    for (const decorate of [
      RequestMapping({ method: RequestMethod[method], path }),
      HttpCode(route.status ?? 200),
      Allow(route.allow),
    ])
      decorate(prototype, name, descriptor);
    CheckedInput(route)(prototype, name, 0);
    // Tells Nest that the handler writes the response itself.
    if (route.stream?.contentType === 'text/event-stream') Res()(prototype, name, 1);
  }
  return RouteController;
}

const CheckedInput = createParamDecorator((route: RouteDefinition, context: ExecutionContext): object => {
  const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
  const parameters = request.params as Record<string, string>;
  for (const [name, value] of Object.entries(parameters))
    if (!LABEL.test(value)) throw new HooklineError('invalid-request', `${name} must be ${LABEL_RULE}`);

  const query = route.query && checkedQuery(route.query, request.query as object);
  const body = checkedBody(route, request.body);
  if (route.transitions) requireVerb(route.transitions, parameters.verb);
  const reply = route.stream && context.switchToHttp().getResponse<FastifyReply>();
  return { ...parameters, caller: request.caller, query, body, headers: request.headers, reply };
});

function checkedBody({ body: schema, largeBody }: RouteDefinition, body: unknown): unknown {
  if (!schema) return body;
  if (!largeBody) requireEventSize(body, 'the body');
  // A request whose fields are all optional needs no body.
  return checkedJson(schema, body === undefined && schema instanceof ZodObject ? {} : body, 'the body');
}

function requireVerb({ of, verbs }: NonNullable<RouteDefinition['transitions']>, word = ''): void {
  if (!verbs.includes(word))
    throw new HooklineError('not-found', `a ${of} has no transition "${word}"${suggestion(word, verbs)}`);
}
