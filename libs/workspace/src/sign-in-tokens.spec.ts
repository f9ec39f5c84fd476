import { expect, it } from '@jest/globals';
import { namedTokenIdIn, SignInTokens } from './sign-in-tokens.js';

const passes = new SignInTokens('admin');
const HOUR_MS = 3_600_000;

it('takes a link for an hour, and a browser for a week', () => {
  const isValidAfter = (kind: 'link' | 'browser', hours: number) =>
    passes.isValid(kind, passes.issue(kind, Date.now() - hours * HOUR_MS).token);
  expect([isValidAfter('link', 0.9), isValidAfter('link', 1.1)]).toEqual([true, false]);
  expect([isValidAfter('browser', 167), isValidAfter('browser', 169)]).toEqual([true, false]);
});

it('refuses a token of another kind, server or expiry', () => {
  const { token } = passes.issue('link');
  expect(passes.isValid('browser', token)).toBe(false);
  expect(passes.isValid('browser', token.replace('hll', 'hlb'))).toBe(false);
  expect(new SignInTokens('other').isValid('link', token)).toBe(false);
  expect(passes.isValid('link', token.replace(/_\d/, '_9'))).toBe(false);
});

it('signs the named token that it stands for, so that it cannot stand for another or for none', () => {
  const { token } = passes.issue('browser', Date.now(), 'id-1');
  expect([passes.isValid('browser', token), namedTokenIdIn(token)]).toEqual([true, 'id-1']);
  for (const other of ['_id-2', '_', ''])
    expect(passes.isValid('browser', token.replace('_id-1', other))).toBe(false);
  expect(namedTokenIdIn(passes.issue('browser').token)).toBeUndefined();
});

it('makes a link that a browser on this machine can open', () => {
  expect(passes.link('http://0.0.0.0:7433', 'Zoë & co')).toMatch(
    /^http:\/\/localhost:7433\/dashboard\/#code=hll_\w+&user=Zo%C3%AB\+%26\+co$/,
  );
});
