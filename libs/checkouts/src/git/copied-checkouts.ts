import { readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ifMissing } from '#contracts';
import type { Git } from '#git';
import { ancestors, commonFolderOf, fileIdentity, gitFileOf, gitFolderOf } from '#workspace';

/** A copy of a repository has the original's records of its worktrees, and must not work in those or delete them. */

export function isOfAnotherRepository(path: string, folder: string): boolean {
  const [theirs, ours] = [gitFolderOf(path), ancestors(folder).map(gitFolderOf).find(Boolean)];
  const common = theirs && commonFolderOf(theirs);
  return !!common && !!ours && fileIdentity(common) !== fileIdentity(commonFolderOf(ours) ?? ours);
}

export async function forgetCopiedCheckout(main: Git, branch: string): Promise<void> {
  const folder = join(await main.sharedFolder(), 'worktrees');
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const own = join(folder, name);
    const [gitFile, head] = [gitFileOf(own), await readFile(join(own, 'HEAD'), 'utf8').catch(ifMissing)];
    if (
      gitFile &&
      head?.trim() === `ref: refs/heads/${branch}` &&
      isOfAnotherRepository(dirname(gitFile), main.cwd)
    )
      await rm(own, { recursive: true, force: true });
  }
}
