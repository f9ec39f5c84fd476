import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { Definitions } from '#hooks';
import type { ReadContext } from './task-file.js';
import { readTaskTree } from './task-tree.js';

async function read(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'hookline-tasks-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const reading: ReadContext = { root, workspace: new Definitions(), diagnostics: [] };
  const tree = await readTaskTree(root, reading);
  rmSync(root, { recursive: true });
  return { ...tree, said: reading.diagnostics.map(({ message }) => message) };
}

it.each([
  '---\nTitle: Log in\nChain: 12\n---\n',
  '---\nchainId: 12\n---\n#\u00a0Task: Log in\n',
  'Log in\n======\n\n- **Chain**: 12\n',
  '```sh\n# install deps\n```\n# Log in\n**Chain:** `12`\n',
])('reads the title and the chain of %j', async (text) => {
  expect(await read({ 'todo/1.md': text })).toMatchObject({
    tasks: [{ title: 'Log in', chainId: '12' }],
    said: [],
  });
});

it.each([
  ['"onSubmit" belongs under "hooks"', '---\nhooks:\nonSubmit: [{ type: command, command: make }]\n---\n'],
  [
    'these hooks are read as text',
    '<!-- a note -->\n---\nhooks:\n  onSubmit: [{ type: command, command: make }]\n---\n',
  ],
])('says that %s', async (message, text) => {
  expect((await read({ 'todo/1.md': text })).said).toEqual([expect.stringContaining(message)]);
});

it("takes a chain's keys in any spelling, and names a task that its order has and it has not", async () => {
  const chain = JSON.stringify({ TaskOrder: ['todo\\B\\2.md', 'nope', '1'], depends_on: ['A'] });
  const { chains, tasks, said } = await read({
    '.chains/B.json': chain,
    'todo/B/1.md': '',
    'todo/B/2.md': '',
  });
  expect(chains).toMatchObject([{ dependsOn: ['A'], metadata: {} }]);
  expect(tasks.map(({ id }) => id)).toEqual(['2', '1']);
  expect(said).toEqual(['"taskOrder" names nope, which the chain does not have']);
});

it('reads any task the same as Windows saves it, and never drops one silently', async () => {
  const line = fc.constantFrom(
    '---',
    '',
    '# Task: A',
    '## B',
    '**Chain**: c',
    '**Size:** é',
    'size: 001',
    'hooks:',
    '  onStart: [{ type: command, command: x }]',
    '```',
    '- [x',
    '===',
  );
  const property = fc.asyncProperty(fc.array(line, { maxLength: 10 }), async (lines) => {
    const clean = await read({ 'todo/1.md': lines.join('\n') });
    expect(await read({ 'todo/1.md': `\ufeff${lines.join('\r\n')}` })).toEqual(clean);
    expect(clean.tasks.length + clean.said.length).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
});
