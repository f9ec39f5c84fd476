import type { ServerResponse } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { NAME } from '#contracts';
import type { Cause, JsonObject, TokenLevel } from '#contracts';

const TOKEN_CHECK_MS = 1000;

export interface Scope {
  cause: Cause;
  /** The hook's name, or the session's role. */
  name: string;
  sessionId?: string;
  isGuard?: true;
  subject?: string;
  variables: JsonObject;
}

export interface Caller {
  user?: string;
  /** A person's token has no scope. */
  scope?: Scope;
  namedToken?: { name: string; can: TokenLevel };
  /** From `Idempotency-Key`: the id that the command's first event gets, by which a repeat is known. */
  commandId?: string;
  hasHungUp?: () => boolean;
  /** Throws once the caller's token has ended, for an answer that lasts. */
  checkToken?: () => Promise<unknown>;
}

/** With a `commandId`, the command takes effect once. */
export function asHookline(cause: Cause, user?: string, commandId?: string): Caller {
  return { user, commandId, scope: { cause, name: 'hookline', variables: {} } };
}

export type AuthenticatedRequest = FastifyRequest & { caller: Caller };

export function scopedId({ scope }: Caller, name: 'taskId' | 'chainId' | 'workflowId'): string | undefined {
  const value = scope?.variables[name];
  return (typeof value === 'string' || typeof value === 'number') && NAME.test(String(value))
    ? String(value)
    : undefined;
}

export function onTokenEnd({ checkToken }: Caller, response: ServerResponse, end: () => void): void {
  const checking = setInterval(() => void checkToken?.().catch(end), TOKEN_CHECK_MS);
  response.on('close', () => {
    clearInterval(checking);
  });
}

export type Identity = Pick<Caller, 'scope' | 'user' | 'namedToken'>;
