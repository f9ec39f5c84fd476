import { fixedForBranch, GitError, mergeTree, NO_PERSONAL_ATTRIBUTES } from '#git';
import type { Git } from '#git';
import { generatedBy } from './generated.js';
import { checkOutSubmodules } from './submodules.js';
import type { TaskWork } from './task-work.js';

export interface WorktreeMerge {
  name: string;
  /** What to merge into a commit of the task's. */
  revisionFor: (head: string) => Promise<[commit: string, nameInCheckout: string]>;
  /** The same for every attempt at this merge. */
  key: string;
  note: (text: string) => void;
}

/** A merge that conflicts, or that a git hook refuses, stays in progress. One found in progress is left alone. */
export async function mergeIntoWorktree(
  work: TaskWork,
  { name, revisionFor, key, note }: WorktreeMerge,
): Promise<void> {
  const { inside, main, open } = work;
  await work.clearLocks();
  if (open.record.merging?.key === key) await undoMerge(inside, open.record.merging);
  else if (work.isMerging) return;

  const head = await work.commit(`chore: save work before merging ${name}`);
  const [commit, revision] = await revisionFor(head);
  if (await main.contains(head, commit)) return;
  const { tree } = await mergeTree(main, head, commit);
  const written = await main.names('diff-tree', '-r', '--name-only', '-z', head, tree);
  await open.save({ merging: { key, head, tree } });
  // git would refuse to overwrite a copy, whose original is in the main checkout, or what the setup can make again.
  const { copies, generated, branch = 'HEAD' } = await work.state();
  const inTheWay = [...copies, ...generated].filter((path) => written.includes(path));
  if (inTheWay.length > 0) await inside.script('rm -f -- "$@"', inTheWay);

  // `merge-tree` uses the same strategy, so the conflicts are the ones that it found.
  const { exitCode, stderr } = await (
    await work.withUserHooks()
  )
    .with({ ...fixedForBranch(branch), ...NO_PERSONAL_ATTRIBUTES })
    .attempt([
      'merge',
      '--quiet',
      '--no-edit',
      '--strategy=ort',
      `--message=Merge ${name} into ${branch}`,
      revision,
    ]);
  const hasMerged = exitCode === 0 || work.isMerging;
  // A submodule that stayed at its old commit would be committed as the task's own change.
  if (hasMerged) await checkOutSubmodules(inside, main, note, written);
  else await undoMerge(inside, { head, tree });
  await open.save({ merging: undefined });
  if (!hasMerged) throw new GitError(`git merge failed: ${stderr}`);
  await work.handOver();
}

/** Runs the setup in a worktree that holds work, and remembers its changes as not the task's. */
export async function setUpAgain({ inside, open }: TaskWork, setup: () => Promise<void>): Promise<void> {
  await open.save({ generated: { ...open.record.generated, ...(await generatedBy(inside, setup)) } });
}

/** All of the task's work was committed before the merge began, so undoing the merge loses none. */
async function undoMerge(inside: Git, { head, tree }: { head: string; tree: string }): Promise<void> {
  // `reset` deletes only those of the merge's new files that the index lists.
  await inside.runAll(['read-tree', '--reset', tree], ['reset', '--quiet', '--hard', head]);
}
