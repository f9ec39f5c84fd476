import { unescape } from 'node:querystring';
import { Injectable } from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { RouteDefinition } from '#api';
import { HooklineError, LABEL, LABEL_RULE } from '#contracts';
import { bearerIn } from '#service';
import { derivedId } from '#store';
import { Authenticator } from './authenticator.js';
import type { AuthenticatedRequest } from './caller.js';

/** Carries the `allow` of a route's definition to the guard. A method without it needs the admin token. */
export const Allow = Reflector.createDecorator<RouteDefinition['allow']>();

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const allowed = this.reflector.get(Allow, context.getHandler());
    // Such a route checks the signature itself, in place of a token.
    if (allowed === 'signed') return true;
    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    const { authorization, 'hookline-user': named, 'idempotency-key': key } = request.headers;
    const { scope, user } = await this.authenticator.identify(bearerIn(authorization));
    if (scope && allowed !== 'any-token') {
      throw new HooklineError(
        'forbidden',
        "this needs the admin token; a hook's or agent's token cannot do it",
      );
    }

    const claimed = typeof named === 'string' ? unescape(named) : undefined;
    if (claimed !== undefined && !LABEL.test(claimed))
      throw new HooklineError('invalid-request', `the user must be ${LABEL_RULE}`);
    request.caller = {
      scope,
      user: scope ? user : claimed,
      hasHungUp: () => request.socket.destroyed,
      commandId:
        typeof key === 'string' && key !== '' ? derivedId(request.method, request.url, key) : undefined,
    };
    return true;
  }
}
