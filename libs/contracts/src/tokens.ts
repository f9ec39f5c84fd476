/** Each level includes the levels before it. */
export const TOKEN_LEVELS = ['read', 'work', 'admin'] as const;
export type TokenLevel = (typeof TOKEN_LEVELS)[number];

export const TOKEN_STATUSES = ['active', 'expired', 'revoked', 'ended-by-restore'] as const;

export const TOKENS_STREAM = 'tokens';
export const NAMED_TOKEN_PREFIX = 'hln_';
export const DEFAULT_TOKEN_LIFE = '90d';

/** The prefixes: admin, named, scoped, a browser's, and a link's code. */
export function maskTokens(text: string): string {
  return text.replace(/hl[ansbl]_[\w.-]{43,}/g, '***');
}
