import { HooklineError } from '#contracts';
import type { RouteDefinition } from '../api/definition.js';
import { KINDS_ALLOWED } from '../api/permissions.js';
import type { Permission } from '../api/permissions.js';
import type { Caller } from './caller.js';

function hasRight({ scope, namedToken }: Caller, permission: Permission): boolean {
  const kind = scope ? 'scoped' : (namedToken?.can ?? 'admin');
  return permission === 'signed' || KINDS_ALLOWED[permission].includes(kind);
}

/** `what` is the subject of "… needs" in the refusal. */
export function requireRight(caller: Caller, permission: Exclude<Permission, 'signed'>, what = 'this'): void {
  if (hasRight(caller, permission)) return;
  const { namedToken } = caller;
  const needed = KINDS_ALLOWED[permission].includes('work') ? 'work or admin' : 'admin';
  throw new HooklineError(
    'forbidden',
    namedToken
      ? `${what} needs a token with ${needed} rights, and the token "${namedToken.name}" has only ${namedToken.can} rights`
      : `${what} needs the admin token, or a named one with ${needed} rights; a hook's or agent's token cannot do it`,
  );
}

export function withCommandsOpenTo<Detail extends { allowed: string[] }>(
  caller: Caller,
  detail: Detail,
  routeOf: (verb: Detail['allowed'][number]) => RouteDefinition,
): Detail {
  return {
    ...detail,
    allowed: detail.allowed.filter((verb) => hasRight(caller, routeOf(verb).allow)),
  };
}
