import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { formatDiagnostic, HooklineError, ifMissing } from '#contracts';
import { plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { loadReadContext } from './read-context.js';
import { readTaskFile } from './task-file.js';
import type { TaskFile } from './task-file.js';

export async function readOneTask(path: string, subject: string, output: Output): Promise<TaskFile> {
  const stats = await stat(path).catch(ifMissing);
  if (!stats || stats.isDirectory()) throw new HooklineError('invalid-request', `${path} is not a file`);

  const reading = await loadReadContext();
  const read = await readTaskFile(resolve(path), subject, reading);
  const said = reading.diagnostics.map(formatDiagnostic).join('\n');
  if (!read) throw new HooklineError('invalid-request', said);
  if (said !== '') output.note(plain(said));
  return read.task;
}
