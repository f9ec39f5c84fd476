import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { globSync } from 'tinyglobby';
import type { JsonObject } from '#contracts';
import { Renderer } from '#templates';
import { fileMove } from './definition.js';
import { moveFiles } from './move-files.js';

let outside: string;
let root: string;
beforeEach(() => {
  outside = realpathSync(mkdtempSync(join(tmpdir(), 'hookline-move-')));
  root = join(outside, 'workspace');
  writeFileSync(join(outside, 'private.md'), 'private');
});
afterEach(() => {
  rmSync(outside, { recursive: true });
});

/** Each file holds the path at which it began. */
function given(...paths: string[]) {
  for (const path of paths) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), path);
  }
}
const move = (fields: JsonObject, variables: JsonObject = {}) =>
  moveFiles(root, fileMove.render(fileMove.fields.parse(fields), new Renderer(variables)));
const files = () =>
  Object.fromEntries(
    globSync('**', { cwd: root, followSymbolicLinks: false }).map((path) => [
      path,
      readFileSync(join(root, path), 'utf8'),
    ]),
  );

it('makes folders, and succeeds when the file is already there', async () => {
  given('a.md');
  expect(await move({ fileMove: { from: 'a.md', to: 'x/y/b.md' } })).toEqual([
    { from: 'a.md', to: 'x/y/b.md' },
  ]);
  expect(await move({ from: 'a.md', to: 'x/y/b.md' })).toEqual([]);
  expect(files()).toEqual({ 'x/y/b.md': 'a.md' });
});

it('fails when the file is in neither place', async () => {
  given('done/other.md');
  await expect(move({ from: 'a.md', to: 'done' })).rejects.toThrow(
    '"a.md" does not exist, and is not at "done/a.md" either',
  );
});

it('overwrites only when told to, and otherwise moves nothing at all', async () => {
  given('todo/a.md', 'todo/b.md', 'done/b.md');
  await expect(move({ from: 'todo/*.md', to: 'done' })).rejects.toThrow('"done/b.md" already exists');
  expect(Object.keys(files()).sort()).toEqual(['done/b.md', 'todo/a.md', 'todo/b.md']);
  await move({ from: 'todo/*.md', to: 'done', overwrite: true });
  expect(files()).toEqual({ 'done/a.md': 'todo/a.md', 'done/b.md': 'todo/b.md' });
  expect(await move({ from: 'todo/*.md', to: 'done' })).toEqual([]);
});

it('loses neither of two files that race for one name', async () => {
  given('a.md', 'b.md');
  await Promise.allSettled([move({ from: 'a.md', to: 'c.md' }), move({ from: 'b.md', to: 'c.md' })]);
  expect(Object.values(files()).sort()).toEqual(['a.md', 'b.md']);
});

it('refuses a glob whose matches would collide', async () => {
  given('x/a.md', 'y/a.md');
  await expect(move({ from: '*/a.md', to: 'z/', overwrite: true })).rejects.toThrow(
    'two files would both become "z/a.md"',
  );
});

it('finishes a move that a crash left half done', async () => {
  given('a.md');
  linkSync(join(root, 'a.md'), join(root, 'b.md'));
  await move({ from: 'a.md', to: 'b.md' });
  expect(files()).toEqual({ 'b.md': 'a.md' });
});

it.each(['done/', 'done/C-1'])('moves a folder to %s once, however often it is asked', async (to) => {
  given('todo/C-1/a.md');
  await move({ from: 'todo/C-1', to });
  await move({ from: 'todo/C-1', to });
  expect(files()).toEqual({ 'done/C-1/a.md': 'todo/C-1/a.md' });
});

it('takes wildcards in a value as plain characters', async () => {
  given('todo/*.md', 'todo/[id].md', 'todo/i.md');
  await move({ from: 'todo/{{name}}.md', to: 'done/' }, { name: '*' });
  await move({ from: 't*/{{name}}.md', to: 'done/' }, { name: '[id]' });
  expect(Object.keys(files()).sort()).toEqual(['done/*.md', 'done/[id].md', 'todo/i.md']);
});

it.each([
  ['a.md', '../stolen.md', 'outside the workspace'],
  ['../private.md', 'b.md', 'outside the workspace'],
  ['../*.md', 'in/', 'outside the workspace'],
  ['a.md', 'exit/new/a.md', 'outside the workspace'],
  ['exit/private.md', 'b.md', 'outside the workspace'],
  ['a.md', 'dangling/a.md', 'leads nowhere'],
  ['a.md', '.git/hooks/pre-commit', 'inside .git'],
])('refuses to move %s to %s', async (from, to, message) => {
  given('a.md');
  symlinkSync(outside, join(root, 'exit'));
  symlinkSync(join(outside, 'absent'), join(root, 'dangling'));
  await expect(move({ from, to })).rejects.toThrow(message);
  expect(files()).toEqual({ 'a.md': 'a.md' });
  expect(readFileSync(join(outside, 'private.md'), 'utf8')).toBe('private');
});
