import { expect, it } from '@jest/globals';
import { age } from './retention.js';

it.each([
  ['90d', 90 * 86_400_000],
  ['2 Weeks', 14 * 86_400_000],
  ['1h 30min', 5_400_000],
])('reads the age %s', (text, milliseconds) => {
  expect(age.parse(text)).toBe(milliseconds);
});

it.each(['90', '6m', '6M', '6 months'])('refuses %s, which has no one length', (text) => {
  expect(age.safeParse(text).error?.message).toContain('must be an age with a unit');
});
