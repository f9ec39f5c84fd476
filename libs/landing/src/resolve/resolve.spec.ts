import { expect, it } from '@jest/globals';
import { mergeJson } from './merge-json.js';
import { mergeChangelog, mergeDependencies } from './merge-lines.js';
import type { HunkRule } from './merge-lines.js';
import { resolutionOf } from './resolutions.js';

/** Each `|` ends a line. */
const merge = (rule: HunkRule, ...sides: string[]) => {
  const [base = [], ours = [], theirs = []] = sides.map(
    (side) => side.replaceAll('|', '\n').match(/.*\r?\n/g) ?? [],
  );
  return rule({ base, ours, theirs })?.join('').replaceAll('\n', '|');
};

it.each([
  ['', '- a|', '- b|', '- a|- b|'],
  ['', '### Added\r|\r|- a\r|\r|', '### Added\r|\r|- b\r|\r|', '### Added\r|\r|- a\r|- b\r|\r|'],
  ['', '## 1.2.0|- a|', '## 1.2.0|- b|', '## 1.2.0|- a|- b|'],
  ['', '## [1.2.0] - 2030-01-01|', '- b|', undefined],
  ['- old|', '- a|', '- b|', undefined],
])('merges the changelog lines %j, %j and %j', (base, ours, theirs, expected) => {
  expect(merge(mergeChangelog, base, ours, theirs)).toBe(expected);
});

it.each([
  ['', 'serde = "1"|', 'anyhow = { version = "1" }|', 'anyhow = { version = "1" }|serde = "1"|'],
  [
    'dependencies = []|',
    'dependencies = [|  "b>=1",|]|',
    'dependencies = [|  "a",|]|',
    'dependencies = [|  "a",|  "b>=1",|]|',
  ],
  [
    '',
    '|require x.io/a v1.0.0|',
    '|require x.io/b v2.0.0 // indirect|',
    '|require x.io/a v1.0.0|require x.io/b v2.0.0 // indirect|',
  ],
  ['a==1|b==1|c==1|', 'a==2|b==1|', 'a==1|b==2|c==1|', 'a==2|b==2|'],
  ['', "gem 'rake'|", "gem 'puma', '~> 6'|", "gem 'puma', '~> 6'|gem 'rake'|"],
  [
    '',
    '"a",|]|[sources]|a = { path = "a" }|',
    '"b",|]|[sources]|b = { path = "b" }|',
    '"a",|"b",|]|[sources]|a = { path = "a" }|b = { path = "b" }|',
  ],
  [
    '',
    'require (|\tx.io/a v1|\tx.io/b v1|)|',
    'require x.io/c v1|',
    'require x.io/a v1|require x.io/b v1|require x.io/c v1|',
  ],
  ['a = "1"|[dev]|', 'a = "1"|b = "1"|[dev]|', '[dev]|a = "1"|', undefined],
  ['', 'serde = "1"|', 'serde = "2"|', undefined],
  ['version = "1"|', 'version = "2"|', 'version = "3"|', undefined],
  ['a==1|', '', 'a==2|', undefined],
  ['', '[dev-dependencies]|a = "1"|', 'b = "1"|', undefined],
])('merges the dependencies %j, %j and %j', (base, ours, theirs, expected) => {
  expect(merge(mergeDependencies, base, ours, theirs)).toBe(expected);
});

it('merges a manifest by its keys, and keeps the way that it is saved', () => {
  const saved = (dependencies?: object) =>
    Buffer.from(
      `\uFEFF${JSON.stringify({ name: 'zoë', dependencies }, undefined, '\t')}\n`.replaceAll('\n', '\r\n'),
    ).toString('latin1');
  const [base, ours] = [saved(), saved({ b: '1' })];
  expect(mergeJson({ base, ours, theirs: saved({ a: '1' }) })).toBe(saved({ a: '1', b: '1' }));
  expect(mergeJson({ base, ours, theirs: saved({ b: '2' }) })).toBeUndefined();
});

it.each([
  ['app/docs/Changelog.md', { how: 'changelog' }],
  ['app/src/history.ts', undefined],
  ['app/web/yarn.lock', { how: 'command', folder: 'app/web' }],
  ['app/a/NEWS.rst', { how: 'both' }],
  ['app/deps.lock', { command: 'make lock', folder: 'app' }],
  ['app/web/deps.lock', undefined],
  ['app/go.sum', undefined],
])("resolves %s by the user's setting, or else by its name", (path, expected) => {
  const found = resolutionOf(path, 'app', {
    'NEWS.rst': 'both',
    './deps.lock': 'make lock',
    'go.sum': 'none',
  });
  expect(found).toEqual(expected && expect.objectContaining(expected));
});
