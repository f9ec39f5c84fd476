import { HooklineError } from '#contracts';
import type { Fact, TokenLevel } from '#contracts';
import { deciderOnHistory } from '#engine';
import type { StreamEvent } from '#engine';
import type { NamedToken } from './api/views.js';

export type NewToken = { name: string; can: TokenLevel; hash: string; expiresAt?: string };

/** The types are reserved ones, so that nobody can emit them, and no hook or listener is given them. */
export type TokenFact = Fact<'@token:created', NewToken> | Fact<'@token:revoked', { name: string }>;

export interface TokenRecord {
  /** The id of the event that created the token, so a later token of the same name has a different id. */
  id: string;
  hash: string;
  view: NamedToken;
}

/** A token from a restored backup counts as ended, since the backup cannot say whether it was revoked later. */
export function foldTokens(
  history: StreamEvent<TokenFact>[],
  now: string,
  restoredThrough: number,
): TokenRecord[] {
  const tokens = new Map<string, TokenRecord>();
  for (const { id, position = Infinity, time, user, type, data } of history) {
    const key = keyOf(data.name);
    if (type === '@token:revoked') {
      const { view } = tokens.get(key) as TokenRecord;
      Object.assign(view, { status: 'revoked', revokedAt: time, revokedBy: user });
      continue;
    }
    const { hash, ...fields } = data;
    const hasExpired = fields.expiresAt !== undefined && fields.expiresAt <= now;
    const status = position <= restoredThrough ? 'ended-by-restore' : hasExpired ? 'expired' : 'active';
    tokens.delete(key);
    tokens.set(key, { id, hash, view: { ...fields, status, createdAt: time, createdBy: user } });
  }
  return [...tokens.values()];
}

/** `restoredThrough` is the last position that came from a backup. */
type TokenCommand = { restoredThrough: number } & (
  | { do: 'create'; token: NewToken }
  | { do: 'revoke'; name: string }
);

export const TOKENS = deciderOnHistory<TokenCommand, TokenFact>((history, command, now) => {
  const tokens = foldTokens(history, now, command.restoredThrough);
  return command.do === 'create' ? createToken(tokens, command.token) : revokeToken(tokens, command.name);
});

export function createToken(tokens: TokenRecord[], token: NewToken): TokenFact[] {
  const { name, status } = tokenNamed(tokens, token.name) ?? {};
  if (status === 'active')
    throw new HooklineError(
      'already-exists',
      `there is a token "${name}" already; choose another name, or end it with "hookline tokens revoke ${name}"`,
    );
  return [{ type: '@token:created', subject: `token:${token.name}`, data: token }];
}

export function revokeToken(tokens: TokenRecord[], written: string): TokenFact[] {
  const token = tokenNamed(tokens, written);
  if (!token)
    throw new HooklineError('not-found', `there is no token "${written}"; "hookline tokens list" shows them`);
  const { name, status } = token;
  return status === 'active' ? [{ type: '@token:revoked', subject: `token:${name}`, data: { name } }] : [];
}

export function tokenNamed(tokens: TokenRecord[], name: string): NamedToken | undefined {
  return tokens.find(({ view }) => keyOf(view.name) === keyOf(name))?.view;
}

/** Names that would look alike in the history are one name. */
function keyOf(name: string): string {
  return name.normalize().toLowerCase();
}
