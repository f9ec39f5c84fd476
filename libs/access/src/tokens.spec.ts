import { expect, it } from '@jest/globals';
import type { HooklineEvent } from '#contracts';
import { createToken, foldTokens, revokeToken } from './tokens.js';
import type { NewToken, TokenFact, TokenRecord } from './tokens.js';

const [MONDAY, TUESDAY, WEDNESDAY] = ['07', '08', '09'].map((day) => `2030-01-${day}T00:00:00.000Z`) as [
  string,
  string,
  string,
];
const alice: NewToken = { name: 'alice', can: 'work', hash: 'first', expiresAt: WEDNESDAY };
const created = createToken([], alice);
const revoked = revokeToken(after(created), 'alice');

function after(facts: TokenFact[], now = TUESDAY, restoredThrough = 0): TokenRecord[] {
  const history = facts.map((fact, index) => ({
    ...fact,
    ...{ id: `event-${index}`, position: index + 1, time: MONDAY, user: 'zoe' },
  }));
  return foldTokens(history as HooklineEvent<TokenFact>[], now, restoredThrough);
}

it('shows a token without its hash', () => {
  expect(after(created)[0]?.view).toEqual({
    ...{ name: 'alice', can: 'work', status: 'active' },
    ...{ createdAt: MONDAY, createdBy: 'zoe', expiresAt: WEDNESDAY },
  });
});

it.each([
  ['expired', after(created, WEDNESDAY)],
  ['revoked', after([...created, ...revoked])],
  ['ended-by-restore', after(created, TUESDAY, 1)],
])('frees the name of a token that is %s, and has nothing to revoke', (status, tokens) => {
  expect(tokens).toMatchObject([{ view: { status } }]);
  expect(revokeToken(tokens, 'alice')).toEqual([]);
  expect(createToken(tokens, alice)).toEqual(created);
});

it('keeps a token with no expiry active', () => {
  const lasting = createToken([], { ...alice, expiresAt: undefined });
  expect(after(lasting, '2999-01-01T00:00:00.000Z')).toMatchObject([{ view: { status: 'active' } }]);
});

it('does not bring a revoked token back with a new one of its name', () => {
  const again = createToken([], { ...alice, hash: 'second' });
  expect(after([...created, ...revoked, ...again])).toMatchObject([{ id: 'event-2', hash: 'second' }]);
});

it('takes a name in any letter case', () => {
  expect(() => createToken(after(created), { ...alice, name: 'Alice' })).toThrow('a token "alice" already');
  expect(revokeToken(after(created), 'ALICE')).toEqual(revoked);
  expect(() => revokeToken(after(created), 'bob')).toThrow('there is no token "bob"');
});
