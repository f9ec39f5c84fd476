import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ifMissing } from '#contracts';
import { revealHiddenChanges } from './checkout-state.js';
import type { Git } from './git.js';

export async function withIndexCopy<Result>(top: Git, work: (git: Git) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'hookline-index-'));
  try {
    const copy = join(folder, 'index');
    // By the index's own time git tells which files may have changed in the second in which they were staged.
    await cp(join(await top.ownFolder(), 'index'), copy, { preserveTimestamps: true }).catch(ifMissing);
    const git = top.withEnv({ GIT_INDEX_FILE: copy }).with({ 'core.splitIndex': 'false' });
    await revealHiddenChanges(git);
    return await work(git);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
