import type { JsonObject } from '#contracts';
import { GitHooks, pathList, mergeCommit, moveBranch, tipOf } from '#git';
import type { Git } from '#git';
import { ActionFailure } from '#worker';
import type { Attempt } from '#worker';
import { withTrailer } from './trailer.js';

export interface Merge {
  /** What is merged: its name for people, and its commit. */
  source: string;
  commit: string;
  into: string;
  /** With one, it makes a merge commit even where it could fast-forward. */
  message?: string;
}

const MAX_CONFLICTS = 50;
const MAX_ROUNDS = 5;

/** Makes the result apart from any checkout, and only then moves the branch. If someone else moved it, it starts again. */
export async function merge(git: Git, request: Merge, attempt: Attempt): Promise<JsonObject> {
  const { source, commit, into, message } = request;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const tip = await tipOf(git, into);
    if (tip === undefined) throw new Error(`there is no branch "${into}" to merge into`);
    if (await git.contains(tip, commit))
      return { merged: false, branch: into, commitHash: tip, note: `${into} already has all of ${source}` };

    const text = withTrailer(message ?? `Merge ${source} into ${into}`, attempt);
    const result =
      message === undefined && (await git.contains(commit, tip))
        ? { commit }
        : await mergeCommit(git, { ours: tip, theirs: commit, message: text });
    if ('conflicts' in result) {
      throw new ActionFailure(
        `${source} conflicts with ${into} in ${pathList(result.conflicts)}; nothing was changed`,
        {
          conflicts: result.conflicts.slice(0, MAX_CONFLICTS),
        },
      );
    }

    const moved = await moveBranch(git, into, { from: tip, to: result.commit, reason: `merge ${source}` });
    if (moved === 'outdated') continue;
    if (moved === 'moved') await announce(git, into, result.commit, attempt);
    return { merged: true, branch: into, commitHash: result.commit };
  }
  throw new Error(`${into} moved ${MAX_ROUNDS} times while ${source} was being merged into it; retry`);
}

/** git runs no `post-merge` for a branch that is not checked out. */
async function announce(git: Git, branch: string, commitHash: string, attempt: Attempt): Promise<void> {
  if (!(await (await GitHooks.of(git.in(attempt.workspace.root))).areInstalled())) return;
  const event = {
    type: 'git:merged',
    subject: `refs/heads/${branch}`,
    data: { operation: 'merge', branch, commitHash },
  };
  await attempt.api((hookline, once) => hookline.emit(event, once));
}
