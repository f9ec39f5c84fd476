import type { CommitResult, CommitStep } from '#contracts';
import { mergeTree, pathList, refuseConflictMarkers } from '#git';
import type { Git } from '#git';
import type { Attempt } from '#worker';
import { withTrailer } from '../git/trailer.js';
import { baseOfChanges, subjectLine, withSquashedParents } from './history.js';
import { revisionOfTarget } from './target.js';

export async function commit(
  main: Git,
  { target, changes }: CommitStep,
  attempt: Attempt,
): Promise<CommitResult> {
  const { worktree } = attempt;
  if (!worktree) return {};
  if (worktree.problem !== undefined) throw new Error(worktree.problem);
  const { title = '' } = (attempt.variables.task ?? {}) as { title?: string };

  return main.exclusively(async (locked) => {
    const { git, work } = await worktree.open(locked);
    await work.clearLocks();
    // A missing target is not the agent's fault, so it refuses no submit. The queue names it.
    const tip = (await revisionOfTarget(git, target)) ?? (await locked.run('rev-parse', '--verify', 'HEAD'));
    const base = await baseOfChanges(git, tip, 'HEAD', (await work.merging()) ?? 'HEAD');
    await refuseConflictMarkers(git, base, await work.snapshot());

    const message = withTrailer(subjectLine({ subject: worktree.subject, title }), attempt);
    await work.commit(message, { endsMerge: true });
    const commitHash = await work.wholeCommit();
    const files = await changedByMerge(git, tip, commitHash);
    if (files.length === 0 && changes === 'required') {
      throw new Error(
        `the task has changed nothing against ${target}; if that is right, submit it with --no-changes`,
      );
    }
    if (files.length > 0 && changes === 'none')
      throw new Error(
        `the task has changed ${pathList(files)}; undo that, or submit it without --no-changes`,
      );
    return files.length > 0 ? { commitHash } : {};
  });
}

/** The files that landing a commit would change in the target, or that would conflict. */
async function changedByMerge(git: Git, tip: string, commit: string): Promise<string[]> {
  const { tree, conflicts = [] } = await mergeTree(git, await withSquashedParents(git, tip, commit), commit);
  return [
    ...new Set([...(await git.names('diff-tree', '-r', '--name-only', '-z', tip, tree)), ...conflicts]),
  ];
}
