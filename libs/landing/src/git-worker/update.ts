import { mergeIntoWorktree, setUpAgain, updateChainBranch, workOfChain, Worktree } from '#checkouts/git';
import type { OwnWork } from '#checkouts/git';
import { asTask, ensureWorktree, runSetup } from '#checkouts/worker';
import { messageOf } from '#contracts';
import type { JsonObject, WorktreeSettings } from '#contracts';
import type { Attempt } from '#engine/worker';
import { createBranch, tipOf, tipOfTarget } from '#git';
import type { Git } from '#git';
import type { UpdateStep } from '../steps.js';
import { workOf } from './history.js';
import { mergeRemoteIntoTarget } from './move.js';
import { fetchRequiredBranch, revisionOfTarget } from './target.js';

export async function update(
  main: Git,
  step: UpdateStep & { worktreeSettings: WorktreeSettings },
  queueAttempt: Attempt,
): Promise<JsonObject> {
  const { subject, fetch, branch, worktreeSettings } = step;
  const { target } = branch ?? step;
  const worktree = new Worktree(queueAttempt.workspace, subject);
  if (!worktree.hasRecord && (await tipOf(main, worktree.branch)) === undefined) {
    const start = step.commit && (await main.commitOf(step.commit));
    if (!start) return {};
    await main.exclusively((git) => createBranch(git, worktree.branch, start));
  }
  const notes: string[] = [];
  const note = (text: string): void => void notes.push(text);
  const attempt = asTask(queueAttempt, subject, worktree);
  await ensureWorktree(worktree, worktreeSettings, attempt, note);

  let fetched: string | undefined;
  if (fetch === target) fetched = (await mergeRemoteIntoTarget(main, target, attempt)).candidate;
  else if (fetch !== undefined) fetched = (await fetchRequiredBranch(main, target, fetch)).commit;
  if (branch) await updateChainBranch(main, attempt.workspace, branch);
  await worktree.withWork(main, async (work) => {
    const merge = async (offered: string, tip: string, own: OwnWork, name = offered): Promise<void> => {
      const isOffered = await work.offer(offered);
      await mergeIntoWorktree(work, {
        name,
        revisionFor: async (head) => {
          const { ours } = await own.against(tip, head);
          // Conflict markers show the name that was merged.
          return isOffered && ours === worktree.record.baseCommits?.at(-1)
            ? [ours, `refs/heads/${offered}`]
            : [ours, ours];
        },
        key: attempt.key,
        note,
      });
    };
    const own = workOf(main, attempt, { subject, branch }, target);
    if (branch) await merge(branch.name, await tipOfTarget(main, branch.name), own);
    const tip = fetched ?? (await revisionOfTarget(main, target)) ?? (await tipOfTarget(main, target));
    await merge(target, tip, branch ? workOfChain(main, attempt.workspace, branch) : own, fetch);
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
