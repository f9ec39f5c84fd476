import { transfer, Worktree } from '#checkouts/git';
import type { TaskWork } from '#checkouts/git';
import type { CheckoutAttempt } from '#checkouts/worker';
import { checkoutOf, fixedForBranch, moveBranch, tipOf } from '#git';
import type { Git } from '#git';

/** Where a git action runs. In a task's checkout, the files are there and the branches, tags and remotes are the user's. */
export interface Place {
  git: Git;
  repository: Git;
  work?: TaskWork;
}

/** A branch that a merge moves. */
export interface Destination {
  tip(): Promise<string | undefined>;
  move(change: { from: string; to: string; reason: string }): ReturnType<typeof moveBranch>;
}

/** HEAD, which `repository` then has. */
export async function headOf({ work }: Place): Promise<string> {
  return (await work?.share()) ?? 'HEAD';
}

/** Runs `use` with the work of the checkout that has a branch, if one does. */
export async function withWorkOn<Result>(
  branch: string,
  { git, repository, work }: Place,
  { workspace }: CheckoutAttempt,
  use: (work: TaskWork | undefined) => Promise<Result>,
): Promise<Result> {
  if (
    work &&
    [work.open.record.branch, await git.branch()].includes(branch) &&
    !(await checkoutOf(repository, branch))
  )
    return use(work);
  const worktree = (await Worktree.list(workspace)).find(
    (each) => each.branch === branch && each.problem === undefined,
  );
  return worktree ? worktree.withWork(repository, use) : use(undefined);
}

export function destinationOf(repository: Git, branch: string, work: TaskWork | undefined): Destination {
  if (!work)
    return { tip: () => tipOf(repository, branch), move: (change) => moveBranch(repository, branch, change) };
  return {
    tip: () => work.share(),
    move: async ({ to }) => {
      await work.inside
        .with(fixedForBranch(branch))
        .run('merge', '--quiet', '--ff-only', '--no-overwrite-ignore', to);
      await work.share();
      return 'checked-out';
    },
  };
}

/** Lets a task's checkout switch to a branch of the user's, which then follows the commits that hooks make there. */
export async function lendBranch(work: TaskWork, branch: string): Promise<void> {
  if (branch === work.open.record.branch) return;
  const checkout = await checkoutOf(work.main, branch);
  if (checkout) throw new Error(`${branch} is checked out in ${checkout.cwd}`);
  await work.offer(branch);
  await work.open.save({ switchedTo: branch });
}

/** A checkout's stashes end with it, so the user's repository gets the latest too. */
export async function keepStash({ inside, main }: TaskWork, message: string): Promise<void> {
  const stash = await inside.run('rev-parse', '--verify', 'refs/stash');
  await transfer(inside, main, { commits: [stash] });
  await main.run('stash', 'store', '--quiet', `--message=${message}`, '--', stash);
}
