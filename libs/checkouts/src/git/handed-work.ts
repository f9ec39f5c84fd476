import { commitTree, refuseConflictMarkers, UserSettings } from '#git';
import type { Git } from '#git';
import type { Handed } from '#workspace';
import { UserHooks } from './user-hooks.js';
import { TaskBranch } from './task-branch.js';
import type { OpenRecord } from './task-branch.js';
import { COMMIT_HOOKS } from './task-work.js';
import type { Draft, TaskWork } from './task-work.js';

/** What a submit needs of a task's work. */
export type WorkToCommit = Pick<TaskWork, 'main' | 'commit' | 'checkMessage' | 'refuseConflictMarkers'>;

/** The user's git hooks run in a checkout, and signing moves one. */
export async function commitNeedsCheckout(git: Git): Promise<boolean> {
  const main = await git.top();
  return (
    (await UserSettings.of(main)).isOn('commit.gpgSign') || (await UserHooks.of(main)).hasAny(...COMMIT_HOOKS)
  );
}

/** Work that a remote worker has handed over whole, which spares this machine a checkout and its setup. */
export function handedWork(main: Git, open: OpenRecord, handed: Handed): WorkToCommit {
  const { head, merging } = handed;
  const parents: Draft['parents'] = merging === undefined ? [head] : [head, merging];
  const tree = `${handed.commit}^{tree}`;
  const branch = new TaskBranch(main, open);
  return {
    main,
    checkMessage: () => Promise.resolve(),
    refuseConflictMarkers: (base) => refuseConflictMarkers(main, main, { base, tree, isMerging: false }),
    commit: async (text, { check } = {}) => {
      await branch.requireIn(parents);
      const message = typeof text === 'string' ? text : await text(parents);
      const commit = handed.commit === head ? head : await commitTree(main, { parents, tree, message });
      await check?.({ parents, tree, commit });
      await branch.record({ commit, head: commit }, { made: commit === head ? [] : [commit] });
      return commit;
    },
  };
}
