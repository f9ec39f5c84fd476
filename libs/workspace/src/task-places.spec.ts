import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { currentTaskFile } from './task-places.js';

const root = mkdtempSync(join(tmpdir(), 'hookline-task-file-'));
afterAll(() => {
  rmSync(root, { recursive: true });
});

it("finds a task's file in another status's folder, and otherwise leaves its path alone", () => {
  mkdirSync(join(root, 'tasks/todo'), { recursive: true });
  writeFileSync(join(root, 'tasks/todo/001.md'), '');
  expect(currentTaskFile(root, 'tasks/in-review/001.md')).toBe('tasks/todo/001.md');
  expect(currentTaskFile(root, 'tasks/in-review/gone.md')).toBe('tasks/in-review/gone.md');
});
