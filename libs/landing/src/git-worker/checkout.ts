import { Worktree } from '#checkouts/git';
import { asTask, ensureWorktree } from '#checkouts/worker';
import { messageOf } from '#contracts';
import type { JsonObject, WorktreeSettings } from '#contracts';
import type { Attempt } from '#engine/worker';
import type { CheckoutStep } from '../steps.js';

/** A setup that fails does not keep a person from the checkout, since that may be what they have come to mend. */
export async function checkout(
  { subject, worktreeSettings }: CheckoutStep & { worktreeSettings: WorktreeSettings },
  attempt: Attempt,
): Promise<JsonObject> {
  const worktree = new Worktree(attempt.workspace, subject);
  const notes: string[] = [];
  const note = (text: string): void => void notes.push(text);
  await ensureWorktree(worktree, worktreeSettings, asTask(attempt, subject, worktree), note).catch(
    (error: unknown) => {
      attempt.signal.throwIfAborted();
      note(messageOf(error));
    },
  );
  return { folder: worktree.folder, note: notes.join('\n') || undefined };
}
