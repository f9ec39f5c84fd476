import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { execa } from 'execa';
import { MIB } from '#contracts';

/**
 * Opens a file that a task's code has left. A link could name any of the user's files, and a pipe would never end, so only
 * a plain file counts. The caller closes it.
 */
export function openLeftFile(path: string, maxBytes = Infinity): number | undefined {
  let file: number;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch {
    return undefined;
  }
  const stats = fstatSync(file);
  if (stats.isFile() && stats.size <= maxBytes) return file;
  closeSync(file);
  return undefined;
}

/** Text that is shown or used must come from directly in a folder that the task may write to, but cannot replace. */
export function readLeftFile(path: string, maxBytes = MIB): string | undefined {
  const file = openLeftFile(path, maxBytes);
  if (file === undefined) return undefined;
  try {
    return readFileSync(file, 'utf8');
  } finally {
    closeSync(file);
  }
}

/** Tests and Go's tools leave folders that even their owner cannot write to. Neither command follows a link in it. */
export async function removeLeftFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove().catch(async () => {
    await execa('chmod', ['-R', 'u+rwX', folder], { reject: false });
    await remove();
  });
}
