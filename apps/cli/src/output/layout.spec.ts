import { expect, it } from '@jest/globals';
import { stripVTControlCharacters } from 'node:util';
import { details, table } from './layout.js';

it('aligns columns by the width on screen, whatever the colours, wide letters and emoji', () => {
  const names = ['\u001b[32mdone\u001b[39m', '日本語', '🚀', 'Zoë'];
  const text = table(names, { NAME: (name) => name, EMPTY: () => undefined, N: () => 1 });
  expect(stripVTControlCharacters(text)).toBe('NAME    N\ndone    1\n日本語  1\n🚀      1\nZoë     1');
});

it('keeps the further lines of a value in its column', () => {
  const text = details({ reason: 'first\nsecond', absent: undefined, by: 'me' });
  expect(stripVTControlCharacters(text)).toBe('reason  first\n        second\nby      me');
});
