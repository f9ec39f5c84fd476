import type { TokenLevel } from '#contracts';

/**
 * A token as a route sees it: the level of a named token, or `scoped` for that of a hook or an agent. The admin token
 * has the level `admin`, and a browser has that of the token that signed it in.
 */
export type TokenKind = TokenLevel | 'scoped';

const KINDS_ALLOWED = {
  'any-token': ['read', 'work', 'admin', 'scoped'],
  'work-or-scoped': ['work', 'admin', 'scoped'],
  work: ['work', 'admin'],
  'admin-or-scoped': ['admin', 'scoped'],
  admin: ['admin'],
} satisfies Record<string, TokenKind[]>;

/** Who may call a route. A `signed` route takes no token, and its handler checks a signature instead. */
export type Permission = keyof typeof KINDS_ALLOWED | 'signed';

/** `any-token` is for reading: on another method than GET it gives `read` and `work` nothing. */
export function kindsAllowed(method: string, permission: Permission): TokenKind[] | 'signed' {
  if (permission === 'signed') return permission;
  return KINDS_ALLOWED[permission === 'any-token' && method !== 'GET' ? 'admin-or-scoped' : permission];
}
