import { expect, it } from '@jest/globals';
import { MIB } from '#contracts';
import { Appender, BATCH_BYTES } from './appender.js';
import { draft } from './drafts.js';

it('keeps each statement within its limit in bytes, the first one too', async () => {
  const sizes: number[] = [];
  const rows = <Row>(_sql: string, parameters: unknown[] = []) => {
    sizes.push(Buffer.byteLength(parameters.join()));
    return Promise.resolve([{ ordinal: '0', at_position: '0' }] as Row[]);
  };
  const watch = { checkSchema: () => Promise.resolve() };
  const appender = new Appender({ schema: 'test', rows, watch }, () => undefined);
  const fact = { type: 'big', data: { text: '€'.repeat(MIB) } };
  const append = () => appender.append({ events: [draft(fact, { source: 'test', time: '' })] });
  await Promise.all(Array.from({ length: 6 }, append));
  expect(sizes.map((size) => size <= BATCH_BYTES)).toEqual([true, true, true]);
});
