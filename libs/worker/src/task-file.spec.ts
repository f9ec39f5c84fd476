import { expect, it } from '@jest/globals';
import { PACKAGE_DIR } from '#workspace';
import { currentTaskFile } from './task-file.js';

it("finds a task's file in another status's folder, and otherwise leaves its path alone", () => {
  const path = (status: string, name: string) => `examples/demo/docs/tasks/${status}/${name}.md`;
  expect(currentTaskFile(PACKAGE_DIR, path('in-review', '001-greeting'))).toBe(path('todo', '001-greeting'));
  expect(currentTaskFile(PACKAGE_DIR, path('in-review', 'gone'))).toBe(path('in-review', 'gone'));
});
