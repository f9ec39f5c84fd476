import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { PACKAGE_DIR } from '#workspace';

export const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** A page is written by hand up to `start`, and is `generated` from there on. UPDATE_DOCS=1 writes that part. */
export function expectGenerated(page: string, start: string, generated: string) {
  const path = join(PACKAGE_DIR, page);
  const [opening = ''] = readFileSync(path, 'utf8').split(start);
  const expected = `${opening}${generated}\n`;
  if (process.env.UPDATE_DOCS) writeFileSync(path, expected);
  const unpadded = (text: string) => text.replace(/ +/g, ' ').replace(/-{3,}/g, '---');
  expect(unpadded(readFileSync(path, 'utf8'))).toBe(unpadded(expected));
}
