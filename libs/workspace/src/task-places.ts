import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TASK_STATUSES } from '#contracts';

const STATUS_FOLDER = new RegExp(`(?<=^|/)(${TASK_STATUSES.join('|')})(?=(/[^/]+){1,2}$)`);

/** Where a task's file is now. A task records where it was read from, and hooks move it from one status's folder to the next. */
export function currentTaskFile(root: string, file: string): string {
  const places = [file, ...TASK_STATUSES.map((status) => file.replace(STATUS_FOLDER, status))];
  return places.find((place) => existsSync(join(root, place))) ?? file;
}
