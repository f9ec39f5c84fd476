import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ifMissing } from '#contracts';
import { fixedForBranch, GitError, mergeTree, NO_PERSONAL_ATTRIBUTES } from '#git';
import type { Git } from '#git';
import { checkOutSubmodules } from './submodules.js';
import type { TaskWork } from './task-work.js';

export interface WorktreeMerge {
  name: string;
  revision: string;
  /** The same for every attempt at this merge. */
  key: string;
  main: string;
  note: (text: string) => void;
}

/** On disk from when a merge begins to write files until it has ended. */
interface Begun {
  key: string;
  head: string;
  tree: string;
}

/** A merge that conflicts, or that a git hook refuses, stays in progress. One found in progress is left alone. */
export async function mergeIntoWorktree(inside: Git, work: TaskWork, merge: WorktreeMerge): Promise<void> {
  const { name, revision, key } = merge;
  const file = join(await inside.ownFolder(), 'hookline-merging');
  await work.clearLocks();
  const begun = JSON.parse((await readFile(file, 'utf8').catch(ifMissing)) || '{}') as Partial<Begun>;
  if (begun.key === key) await undoMerge(inside, begun as Begun);
  else if ((await work.merging()) !== undefined) return;
  else await work.commit(`chore: save work before merging ${name}`);

  const head = await inside.run('rev-parse', '--verify', 'HEAD');
  if (await inside.contains(head, revision)) return;
  const { tree } = await mergeTree(inside, head, revision);
  const written = await inside.names('diff-tree', '-r', '--name-only', '-z', head, tree);
  await writeFile(file, JSON.stringify({ key, head, tree } satisfies Begun), { flush: true });
  // git would refuse to overwrite a copy, whose original is in the main checkout.
  for (const copy of await work.copies()) if (written.includes(copy)) await rm(join(inside.cwd, copy));

  const branch = (await inside.branch()) ?? 'HEAD';
  // `merge-tree` uses the same strategy, so the conflicts are the ones that it found.
  const { exitCode, stderr } = await inside
    .with({ ...fixedForBranch(branch), ...NO_PERSONAL_ATTRIBUTES })
    .attempt([
      'merge',
      '--quiet',
      '--no-edit',
      '--strategy=ort',
      `--message=Merge ${name} into ${branch}`,
      revision,
    ]);
  const hasMerged = exitCode === 0 || (await work.merging()) !== undefined;
  // A submodule that stayed at its old commit would be committed as the task's own change.
  if (hasMerged) await checkOutSubmodules(inside, merge.main, merge.note, written);
  else await undoMerge(inside, { key, head, tree });
  await rm(file);
  if (!hasMerged) throw new GitError(`git merge failed: ${stderr}`);
}

/** All of the task's work was committed before the merge began, so undoing the merge loses none. */
async function undoMerge(inside: Git, { head, tree }: Begun): Promise<void> {
  // `reset` deletes only those of the merge's new files that the index lists.
  await inside.run('read-tree', '--reset', tree);
  await inside.run('reset', '--quiet', '--hard', head);
}
