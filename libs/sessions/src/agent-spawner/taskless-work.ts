import type { Worktree } from '#checkouts/git';
import { commitTasklessWork } from '#checkouts/worker';
import { messageOf } from '#contracts';
import type { JsonObject, SessionFields } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { Attempt } from '#engine/worker';

/** No queue lands the work of a session that has no task. So it is committed to its branch, and a person is told. */
export async function handOverWork(
  { roleName, sessionId }: SessionFields,
  worktree: Worktree,
  output: JsonObject,
  attempt: Attempt,
): Promise<void> {
  const { branch, folder } = worktree;
  const message = `Work of the ${roleName} agent\n\nHookline-Session: ${sessionId}`;
  const hasWork = await commitTasklessWork(worktree, message, attempt).catch((error: unknown) => {
    throw new ActionFailure(
      `its work is in ${folder}, and could not be committed: ${messageOf(error)}`,
      output,
    );
  });
  if (!hasWork) return;
  const content = `The ${roleName} agent had no task, so its work is on a branch. To take it, run: git merge ${branch}`;
  await attempt.api(({ messages }, once) => messages.post('control', { content }, once));
}
