import type { TokenLevel } from '#contracts';

/**
 * A token as a route sees it: the level of a named token, or `scoped` for that of a hook or an agent. The admin token
 * has the level `admin`, and a browser has that of the token that signed it in.
 */
export type TokenKind = TokenLevel | 'scoped';

/** Who may call a route. A `signed` route takes no token, and its handler checks a signature instead. */
export type Permission = 'any-token' | 'work-or-scoped' | 'work' | 'admin-or-scoped' | 'admin' | 'signed';

export const KINDS_ALLOWED: Record<Exclude<Permission, 'signed'>, TokenKind[]> = {
  'any-token': ['read', 'work', 'admin', 'scoped'],
  'work-or-scoped': ['work', 'admin', 'scoped'],
  work: ['work', 'admin'],
  'admin-or-scoped': ['admin', 'scoped'],
  admin: ['admin'],
};
