import { messageOf } from '#contracts';
import type { Config } from '#contracts';
import { nameOfTask } from '#contracts/branch-names';
import { tasklessOwner } from '#contracts/checkout-owners';
import type { Attempt } from '#engine/worker';
import { Git } from '#git';
import { Worktree } from '../git/worktree.js';
import { asTask, ensureWorktree, runSetup } from './task-worktree.js';

/** A workflow's checks must run where its agents have left work that the base lacks. */
export async function worktreeWithWork(workflowId: string, attempt: Attempt): Promise<Worktree | undefined> {
  const worktree = new Worktree(attempt.workspace, tasklessOwner({ workflowId }));
  const { hasRecord, isPending, branch, base = 'HEAD' } = worktree;
  return hasRecord && !isPending && !(await gitOf(attempt).contains(base, branch)) ? worktree : undefined;
}

export async function ensureTasklessWorktree(
  worktree: Worktree,
  settings: Config['worktree'],
  given: Attempt,
  note: (text: string) => void,
): Promise<void> {
  const attempt = asTask(given, nameOfTask(worktree.subject), worktree);
  await ensureWorktree(worktree, settings, attempt, note);
  const { base, branch, folder } = worktree;
  const main = gitOf(attempt);
  if (base === undefined || !(await main.commitOf(base)) || (await main.contains(branch, base))) return;
  await main.exclusively(async (locked) => {
    const { git } = await worktree.open(locked);
    await git.run('merge', '--quiet', '--no-edit', `refs/heads/${base}`).catch(async (error: unknown) => {
      await git.ask('merge', '--abort');
      throw new Error(`merge ${base} by hand in ${folder}, and retry: ${messageOf(error)}`);
    });
  });
  await runSetup(settings.setup, folder, attempt);
}

/** Returns whether the worktree's branch then has work that its base lacks. */
export function commitTasklessWork(worktree: Worktree, message: string, attempt: Attempt): Promise<boolean> {
  return gitOf(attempt).exclusively(async (locked) => {
    const { work } = await worktree.open(locked);
    await work.clearLocks();
    await work.commit(message);
    return !(await locked.contains(worktree.base ?? 'HEAD', worktree.branch));
  });
}

function gitOf({ workspace, signal, env }: Attempt): Git {
  return new Git(workspace.root, signal, env);
}
