import type { TokenKind } from '#api';
import { HooklineError } from '#contracts';
import type { Caller } from './caller.js';

/** Throws unless the caller's token is of one of these kinds. `what` is the subject of "… needs". */
export function requireKind({ scope, namedToken }: Caller, allowed: TokenKind[], what = 'this'): void {
  if (allowed.includes(scope ? 'scoped' : (namedToken?.can ?? 'admin'))) return;
  const needed = allowed.includes('work') ? 'work or admin' : 'admin';
  throw new HooklineError(
    'forbidden',
    namedToken
      ? `${what} needs a token with ${needed} rights, and the token "${namedToken.name}" has only ${namedToken.can} rights`
      : `${what} needs the admin token, or a named one with ${needed} rights; a hook's or agent's token cannot do it`,
  );
}
