import { mergeIntoWorktree, OwnWork, setUpAgain, Worktree } from '#checkouts/git';
import { asTask, ensureWorktree, runSetup } from '#checkouts/worker';
import { messageOf } from '#contracts';
import type { JsonObject, WorktreeSettings } from '#contracts';
import type { Attempt } from '#engine/worker';
import { tipOf, tipOfTarget } from '#git';
import type { Git } from '#git';
import type { UpdateStep } from '../steps.js';
import { mergeRemoteIntoTarget } from './move.js';
import { fetchRequiredBranch, revisionOfTarget } from './target.js';

export async function update(
  main: Git,
  { target, subject, fetch, worktreeSettings }: UpdateStep & { worktreeSettings: WorktreeSettings },
  queueAttempt: Attempt,
): Promise<JsonObject> {
  const worktree = new Worktree(queueAttempt.workspace, subject);
  if (!worktree.hasRecord && (await tipOf(main, worktree.branch)) === undefined) return {};
  const notes: string[] = [];
  const note = (text: string): void => void notes.push(text);
  const attempt = asTask(queueAttempt, subject, worktree);
  await ensureWorktree(worktree, worktreeSettings, attempt, note);

  let fetched: string | undefined;
  if (fetch === target) fetched = (await mergeRemoteIntoTarget(main, target, attempt)).candidate;
  else if (fetch !== undefined) fetched = (await fetchRequiredBranch(main, target, fetch)).commit;
  await worktree.withWork(main, async (work) => {
    const tip = fetched ?? (await revisionOfTarget(main, target)) ?? (await tipOfTarget(main, target));
    const own = new OwnWork(main, attempt.workspace, subject, target);
    const isOffered = await work.offer(target);
    await mergeIntoWorktree(work, {
      name: fetch ?? target,
      revisionFor: async (head) => {
        const { ours } = await own.against(tip, head);
        // Conflict markers show the name that was merged.
        return isOffered && ours === worktree.record.baseCommits?.at(-1)
          ? [ours, `refs/heads/${target}`]
          : [ours, ours];
      },
      key: attempt.key,
      note,
    });
    if (worktreeSettings.setup === undefined) return;
    // The target may need other dependencies, which an agent may not be allowed to install. A conflict can fail the setup.
    await setUpAgain(work, () =>
      runSetup(worktreeSettings, worktree.folder, attempt).catch((error: unknown) => {
        attempt.signal.throwIfAborted();
        note(messageOf(error));
      }),
    );
  });
  return { note: notes.join('\n') || undefined };
}
