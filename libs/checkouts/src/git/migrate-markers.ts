import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ifMissing } from '#contracts';
import { withLock } from '#git';
import { WorktreeRecords } from '#workspace';
import type { Workspace } from '#workspace';

/** Release 0.1 kept a file for each ready worktree, holding only its prefix. */
export async function migrateWorktreeMarkers(workspace: Workspace): Promise<void> {
  const records = new WorktreeRecords(workspace);
  const folder = join(records.home, 'ready');
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const [subject, marker] = [name.replace('=', '/'), join(folder, name)];
    // Several services may start at once.
    await withLock(records.lockOf(subject), new AbortController().signal, async () => {
      const prefix = await readFile(marker, 'utf8').catch(ifMissing);
      if (prefix !== undefined && !records.read(subject))
        await records.write({ ...records.initial(subject), state: 'ready', prefix });
      await rm(marker, { force: true });
    });
  }
}
