import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { execa } from 'execa';
import { MIB } from '#contracts';

/**
 * Reads a file that a task's code has left, directly in a folder that it may write to but cannot replace. A link could name
 * any of the user's files, and a pipe would never end, so only a plain file counts.
 */
export function readLeftFile(path: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(file);
    return stats.isFile() && stats.size <= MIB ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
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
