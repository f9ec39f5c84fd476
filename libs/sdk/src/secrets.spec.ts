import { Readable } from 'node:stream';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { Secrets } from './secrets.js';

Object.assign(process.env, {
  SHORT: 's3cr.t',
  LONG: 's3cr.t-and-more',
  FROM_FILE: 'p@ss(word)\n',
  BLANK: '',
});
const secrets = new Secrets(['SHORT', 'LONG', 'FROM_FILE', 'BLANK', 'UNSET']);

it('masks values and keys, and nothing that only resembles a secret', () => {
  expect(secrets.redact({ 's3cr.t': ['s3cr.t-and-more', 'p@ss(word)', 's3crxt', 1] })).toEqual({
    '***': ['***', '***', 's3crxt', 1],
  });
});

it('masks a secret that JSON has escaped, once or twice', () => {
  const text = (process.env.AWKWARD = 'a"b\\c\nd');
  const encoded = JSON.stringify({ text, inner: JSON.stringify([text]) });
  expect(new Secrets(['AWKWARD']).redact(encoded)).toBe('{"text":"***","inner":"[\\"***\\"]"}');
});

it('masks a stream as it would the whole, however the stream is cut', async () => {
  const text = fc.array(fc.constantFrom('s3cr.t', '-and-more', 'p@ss(word)', 's3', '\n', '😀'), {
    maxLength: 12,
  });
  const property = fc.asyncProperty(text, fc.integer({ min: 1, max: 20 }), async (pieces, size) => {
    const whole = pieces.join('');
    const chunks = whole.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
    let masked = '';
    for await (const chunk of secrets.redactStream(Readable.from(chunks))) masked += chunk.toWellFormed();
    expect(masked).toBe(secrets.redact(whole));
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});
