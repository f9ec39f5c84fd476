import { withTrailer } from '#actions/git';
import type { Attempt } from '#engine/worker';
import { commitTree, pathList } from '#git';
import type { Git } from '#git';
import type { CommitResult } from '#tasks';
import type { RevertStep } from '../steps.js';
import { applyChange } from './apply-change.js';

export async function revert(
  git: Git,
  { landed, commits, message }: RevertStep,
  attempt: Attempt,
): Promise<CommitResult> {
  let tree = `${landed}^{tree}`;
  for (const commit of commits) {
    const undone = await applyChange(git, tree, { from: commit, to: `${commit}^` });
    if (undone.conflicts)
      throw new Error(
        `The tasks that landed with it have changed the same lines of ${pathList(undone.conflicts)}.`,
      );
    ({ tree } = undone);
  }
  const text = withTrailer(attempt.secrets.redact(message).replaceAll('\0', ''), attempt);
  return { commitHash: await commitTree(git, { tree, parents: [landed], message: text }) };
}
