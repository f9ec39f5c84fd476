import { execFileSync } from 'node:child_process';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { JsonObject } from '#contracts';
import { Renderer } from './renderer.js';

describe.each(['sh', 'bash'])('a value in a command, run by %s', (shell) => {
  /** `words` prints each of its arguments in brackets. */
  function run(template: string, variables: JsonObject) {
    const { script, env } = new Renderer(variables).command(`words() { printf '[%s]' "$@"; }\n${template}`);
    return execFileSync(shell, ['-c', script], {
      env: { ...env, PATH: process.env.PATH },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
  }

  const CHECKPOINT_TABLES = [
    'words {{x}}',
    'words "{{x}}"',
    "words '{{x}}'",
    'words "$(printf %s {{x}})"',
    `words "$(printf %s '{{x}}')"`,
    'words "`printf %s {{x}}`"',
    "# it's {{x}}\nwords {{x}}",
    `: \\' "it's" '"' a#b; words {{x}}`,
    ": <<'END'\nit's\nEND\nwords {{x}}",
    'words "$(cat <<END\n{{x}}\nEND\n)"',
    '(words ${UNSET:-{{x}}})',
  ];

  it('arrives intact and as one word, wherever it stands', () => {
    const piece = fc.constantFrom(
      "'",
      '"',
      '`id`',
      '$(id)',
      '$HOME',
      '\\',
      '\n',
      ' ',
      '*',
      '&',
      ';',
      '#',
      'é',
      '{{x}}',
      '-n',
      '%s',
      'END',
    );
    const value = fc.array(piece, { maxLength: 8 }).map((pieces) => `${pieces.join('')}.`);
    const property = fc.property(value, (x) => {
      expect(run(CHECKPOINT_TABLES.join('\n'), { x })).toBe(`[${x}]`.repeat(CHECKPOINT_TABLES.length));
    });
    fc.assert(property, { seed: 7, numRuns: 40 });
  });

  it.each([
    ['words {{list}} "{{list}}" {{none}} {{empty}}', '[a b][c][a b c][]'],
    ['words "${{n}}" \\\\{{n}}', '[$5][\\5]'],
    ['words $(( ({{n}} + 1) * 2 )) {{empty}}', '[12][]'],
    ['n=shell; words ${n} {n}', '[shell][{n}]'],
  ])('%s gives %s', (template, expected) => {
    expect(run(template, { list: ['a b', 'c'], none: [], empty: '', n: 5 })).toBe(expected);
  });
});

it.each(
  [
    ['echo $(({{x}}))', 'a[$(id)]', 'must be a whole number'],
    ["cat <<'END'\n{{x}}\nEND", 'a', 'here-document'],
    ['echo {{x}}', 'a\0b', 'holds a NUL'],
    ['echo {{x}}', 'é'.repeat(51_201), 'limit of 100 KiB'],
  ].map(([template = '', x, message]) => ({ template, x, message })),
)('refuses $template: $message', ({ template, x, message }) => {
  expect(() => new Renderer({ x }).command(template)).toThrow(message);
});
