import { spawnSync } from 'node:child_process';
import { describe, expect, it } from '@jest/globals';
import { parse } from 'jsonc-parser';
import { valueAt, VENDORS } from '#contracts';
import type { Json } from '#contracts';
import { withHooks, withoutHooks } from './hook-file.js';

const OWN = { matcher: 'Bash', hooks: [{ type: 'command', command: './lint.sh' }] };
const SETTINGS = { permissions: { allow: ['Read'] }, hooks: { PreToolUse: [OWN], Notification: [OWN] } };
const read = (text: string) => parse(text.trim(), [], { allowTrailingComma: true }) as Json;

describe.each([
  ['two spaces', `${JSON.stringify(SETTINGS, null, 2)}\n`],
  ['one line', JSON.stringify(SETTINGS)],
  ['tabs, CRLF and a BOM', `\uFEFF${JSON.stringify(SETTINGS, null, '\t').replaceAll('\n', '\r\n')}`],
  ['comments', `// ours\n{\n  "hooks": { "PreToolUse": [${JSON.stringify(OWN)}, /* last */ ] }, // why\n}`],
])('a file with %s', (_, text) => {
  const installed = withHooks('claude', text);

  it('keeps its own hooks, and gains ours after them', () => {
    const ours = { hooks: [{ command: expect.stringMatching(/^hookline agents hook claude/) }] };
    expect(read(installed)).toMatchObject({ hooks: { PreToolUse: [OWN, ours], Stop: [ours] } });
    expect(/[^\r]\n/.test(installed)).toBe(!text.includes('\r'));
  });

  it('does not change the second time', () => {
    expect(withHooks('claude', installed)).toBe(installed);
  });

  it('is restored to the byte', () => {
    expect(withoutHooks('claude', installed)).toBe(text);
  });
});

it.each([...VENDORS])('writes a new file for %s as plain JSON, and takes it away again', (cli) => {
  const text = withHooks(cli, '');
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, 2)}\n`);
  expect(withoutHooks(cli, text)).toBeUndefined();
});

it.each([
  ['gemini', '// Nothing yet.\n{}\n'],
  ['gemini', '{\n  // "theme": "dark"\n}\n'],
  ['gemini', '{\r\n  "hooks": {\r\n    // "BeforeTool": []\r\n  }\r\n}'],
  ['gemini', '{ "hooks": { "BeforeTool": [ /* none */ ] } }'],
  ['copilot', '{ "version": 1 } // ours'],
] as const)('restores a file of %s that has only comments to keep: %j', (cli, text) => {
  expect(withoutHooks(cli, withHooks(cli, text))).toBe(text);
});

it('keeps a comment that was put above our only entry', () => {
  const text =
    '{ "hooks": { "Stop": [ // why\n{ "hooks": [{ "command": "hookline agents hook claude" }] },\n] } }';
  expect(withoutHooks('claude', text)).toBe('{ "hooks": { "Stop": [ // why\n\n] } }');
});

it('keeps a hook that was added beside ours', () => {
  const ours = { type: 'command', command: 'hookline agents hook claude' };
  const text = JSON.stringify({
    hooks: { Stop: [{ hooks: [ours, ...OWN.hooks] }, { matcher: '', hooks: [ours] }] },
  });
  expect(withoutHooks('claude', text)).toBe(JSON.stringify({ hooks: { Stop: [{ hooks: OWN.hooks }] } }));
});

it.each([
  ['[]', ':1 the file must hold a JSON object'],
  ['{\n"hooks": []}', ':2 "hooks" must be an object'],
  ['{"hooks": {"Stop": {}}}', ':1 "Stop" must be a list'],
  ['{\n\n"a": }', ':3 this is not JSON'],
])('refuses %j', (text, message) => {
  expect(() => withHooks('claude', text)).toThrow(`.claude/settings.json${message}`);
});

it('warns a teammate who has no Hookline, and fails none of their calls', () => {
  const command = valueAt(read(withHooks('copilot', '')), 'hooks.preToolUse.0.bash') as string;
  const { status, stdout } = spawnSync('/bin/sh', ['-c', command], {
    env: { PATH: '/nowhere' },
    encoding: 'utf8',
  });
  expect([status, JSON.parse(stdout)]).toEqual([
    0,
    { type: 'progress', message: expect.stringContaining('not installed') },
  ]);
});
