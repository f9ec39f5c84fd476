import { messageOf } from '#contracts';
import type { Config } from '#contracts';
import { nameOfTask } from '#contracts/branch-names';
import { tasklessOwner } from '#contracts/checkout-owners';
import type { Attempt } from '#engine/worker';
import { tipOf } from '#git';
import { setUpAgain } from '../git/merge-into-worktree.js';
import { Worktree } from '../git/worktree.js';
import { asTask, ensureWorktree, gitOf, runSetup } from './task-worktree.js';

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
  const tip = base === undefined ? undefined : await tipOf(main, base);
  if (base === undefined || tip === undefined || (await main.contains(branch, tip))) return;
  await worktree.withWork(main, async (work) => {
    const { inside } = work;
    await work.offer(base);
    await inside
      .run('merge', '--quiet', `--message=Merge ${base} into ${branch}`, tip)
      .catch(async (error: unknown) => {
        await inside.ask('merge', '--abort');
        throw new Error(`merge ${base} by hand in ${folder}, and retry: ${messageOf(error)}`);
      });
    await work.share();
    if (settings.setup !== undefined) await setUpAgain(work, () => runSetup(settings, folder, attempt));
  });
}

/** Returns whether the worktree's branch then has work that its base lacks. */
export function commitTasklessWork(worktree: Worktree, message: string, attempt: Attempt): Promise<boolean> {
  return worktree.withWork(gitOf(attempt), async (work) => {
    const head = await work.commit(message);
    return !(await work.main.contains(worktree.base ?? 'HEAD', head));
  });
}
