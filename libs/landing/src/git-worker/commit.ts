import { withTrailer } from '#actions/git';
import { handedWork, OwnWork } from '#checkouts/git';
import type { Draft, WorkToCommit, Worktree } from '#checkouts/git';
import type { CheckoutAttempt } from '#checkouts/worker';
import type { WorktreeSettings } from '#contracts';
import { pathList } from '#git';
import type { Git } from '#git';
import type { CommitResult } from '#tasks';
import { commitMessageOf } from '../commit-message.js';
import type { CommitStep } from '../steps.js';
import { firstOwnMessage, refuseBadMessage } from './authors-message.js';
import { changedInPlace } from './in-place.js';
import { findingsIn, refuseUnsafeWork } from './inspection.js';
import { revisionOfTarget } from './target.js';

const MOST_NAMED = 100;

export async function commit(
  main: Git,
  step: CommitStep & { worktreeSettings: WorktreeSettings },
  attempt: CheckoutAttempt,
): Promise<CommitResult> {
  const { target, changes, submitted, summary, worktreeSettings } = step;
  const { worktree, workspace } = attempt;
  if (!worktree)
    return { changedInPlace: filesToName(await changedInPlace(main, worktreeSettings, attempt)) };
  const { subject } = worktree;
  const { title = '' } = (attempt.variables.task ?? {}) as { title?: string };

  return withWorkToCommit(worktree, main, async (work) => {
    const git = work.main;
    const own = new OwnWork(git, workspace, subject, target);
    // A missing target is not the agent's fault, so the submit passes. The merge queue reports the missing target.
    const tip = (await revisionOfTarget(git, target)) ?? (await git.run('rev-parse', '--verify', 'HEAD'));
    let checked: string | undefined;
    let { message } = step;
    const messageOn = async (parents: Draft['parents']): Promise<string> => {
      message ??= await firstOwnMessage(git, tip, await own.base(tip, ...parents), parents[0]);
      // The commit that lands will have the summary too.
      const landing = withTrailer(commitMessageOf({ subject, title, message, summary }), attempt);
      if (changes !== 'none') await refuseBadMessage(work, landing, attempt);
      return withTrailer(commitMessageOf({ subject, title, message }), attempt);
    };
    const commitHash =
      submitted ??
      (await work.commit(messageOn, {
        ...{ endsMerge: true, isWhole: true },
        // Before the commit, so that deleting a scratch file is enough to mend it.
        check: async (draft) => {
          const from = await own.base(tip, ...draft.parents);
          await work.refuseConflictMarkers(from, draft);
          await refuseUnsafeWork(main, { from, to: draft.commit, known: [tip] }, attempt);
          checked = draft.commit;
        },
      }));
    const { tree, conflicts = [] } = await own.merge(tip, commitHash);
    const changedSince = (from: string, to: string): Promise<string[]> =>
      git.names('diff-tree', '-r', '--name-only', '-z', from, to);
    const files = [...new Set([...(await changedSince(tip, tree)), ...conflicts])];
    if (files.length === 0 && changes === 'required') {
      throw new Error(
        `the task has changed nothing against ${target}; if that is right, submit it with --no-changes`,
      );
    }
    if (files.length > 0 && changes === 'none')
      throw new Error(
        `the task has changed ${pathList(files)}; undo that, or submit it without --no-changes`,
      );
    if (files.length === 0) return {};
    // A change that the target has too is the task's again if the target then drops it.
    const range = { from: await own.base(tip, commitHash), to: commitHash };
    if (commitHash !== checked) await refuseUnsafeWork(main, { ...range, known: [tip] }, attempt);
    return {
      commitHash,
      commitMessage: message,
      findings: await findingsIn(main, { own: range, merged: { from: tip, to: tree } }, step),
    };
  });
}

function withWorkToCommit(
  worktree: Worktree,
  main: Git,
  use: (work: WorkToCommit) => Promise<CommitResult>,
): Promise<CommitResult> {
  return worktree.locked(main, async (locked) => {
    const { state, handed } = worktree.record;
    return state === 'elsewhere' && handed
      ? use(handedWork(await locked.top(), worktree, handed))
      : worktree.withWork(locked, use);
  });
}

function filesToName(files: string[]): string[] | undefined {
  return files.length > 0 ? files.slice(0, MOST_NAMED) : undefined;
}
