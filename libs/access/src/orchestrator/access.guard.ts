import { unescape } from 'node:querystring';
import { Injectable } from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { HooklineError, LABEL, LABEL_RULE, LIMITS, nestsDeeperThan } from '#contracts';
import type { Json } from '#contracts';
import type { Permission } from '#engine/api';
import { Allow, requireRight } from '#engine/http';
import type { AuthenticatedRequest } from '#engine/http';
import { bearerIn } from '#engine/service';
import { derivedId } from '#engine/store';
import { isCopied, Workspace } from '#workspace';
import { Authenticator } from './authenticator.js';
import { SessionAccess } from './session-access.js';

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly reflector: Reflector,
    private readonly sessions: SessionAccess,
    private readonly workspace: Workspace,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const permission = this.reflector.get(Allow, context.getHandler()) as Permission | undefined;
    // A signed route checks a signature itself, in place of a token.
    if (permission === 'signed') return true;
    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    this.refuseOtherWorkspace(request.headers['hookline-folder']);
    const { authorization, 'hookline-user': named, 'idempotency-key': key } = request.headers;
    const identify = this.authenticator.identify.bind(this.authenticator, bearerIn(authorization));
    const identity = await identify();
    const { scope, user, namedToken } = identity;
    requireRight(identity, permission ?? 'admin');
    if (scope && startsOrMovesWork(request)) await this.sessions.refuseIfStopped(scope);
    if (scope?.sessionId !== undefined) await this.maskSecrets(request);

    request.caller = {
      ...identity,
      // Only the admin token, which has no name of its own, is believed about who acts.
      user: scope || namedToken ? user : claimedUser(named),
      hasHungUp: () => request.socket.destroyed,
      checkToken: identify,
      commandId:
        typeof key === 'string' && key !== '' ? derivedId(request.method, request.url, key) : undefined,
    };
    return true;
  }

  /**
   * An agent can read a secret from a file, and its `hookline` cannot mask one that it has not inherited. The handler of an
   * agent's own calls masks only their texts.
   */
  private async maskSecrets(request: AuthenticatedRequest): Promise<void> {
    const body = request.body as Json | undefined;
    if (body === undefined || request.routeOptions.url === '/v1/agent-events') return;
    if (nestsDeeperThan(body, LIMITS.eventDepth)) return;
    request.body = (await this.sessions.secrets()).redact(body);
  }

  /** A server that is killed leaves its address behind, and this one may have taken its port since. */
  private refuseOtherWorkspace(folder: unknown): void {
    if (typeof folder === 'string' && isCopied(this.workspace, { folder }))
      throw new HooklineError(
        'unavailable',
        'the server of this workspace has ended, and that of another has its port; start one with "hookline up" or "hookline up --detach"',
      );
  }
}

function claimedUser(header: unknown): string | undefined {
  const user = typeof header === 'string' ? unescape(header) : undefined;
  if (user === undefined || LABEL.test(user)) return user;
  throw new HooklineError('invalid-request', `the user must be ${LABEL_RULE}`);
}

/** Every transition's route has a `:verb`. A new session counts too, as it would replace the task's present one. */
function startsOrMovesWork({ method, routeOptions: { url = '' } }: AuthenticatedRequest): boolean {
  return method === 'POST' && (url.endsWith('/:verb') || url === '/v1/sessions');
}
