import { Worktree } from '#checkouts/git';
import type { TaskWork } from '#checkouts/git';
import { implementInCheckout, workingFolderOf } from '#checkouts/worker';
import type { CheckoutAttempt } from '#checkouts/worker';
import type { JsonObject } from '#contracts';
import { branchOfChain } from '#contracts/branch-names';
import { createBranch, Git, requireNoOperationInProgress, tipOf } from '#git';
import { insideWorkspace } from '../inside-workspace.js';
import { currentBranch, checkedRefName } from './checks.js';
import { commit } from './commit.js';
import { git as definition } from './definition.js';
import type { GitRequest } from './definition.js';
import { merge } from './merge.js';
import { fetchBranch, pushBranch, pushRef, remoteFor } from './remotes.js';
import { trailerOf, withTrailer } from './trailer.js';

export * from './merge.js';
export * from './remotes.js';
export * from './trailer.js';

/** An operation checks whether it has been done, so a second attempt changes nothing. `branch` is the one to push. */
type Operation = (
  git: Git,
  request: GitRequest,
  attempt: CheckoutAttempt,
  work?: TaskWork,
) => Promise<JsonObject & { branch?: string }>;

const OPERATIONS: Record<GitRequest['operation'], Operation> = {
  commit: async (git, request, attempt, work) => {
    if (request.pushToRemote && !work) await currentBranch(git);
    const output = await commit(git, request, attempt, work);
    return { branch: await (request.pushToRemote ? currentBranch(git) : git.branch()), ...output };
  },

  push: async (git, { name }) => ({ branch: name ?? (await currentBranch(git)) }),

  pull: async (git, request, attempt) => {
    const into = await currentBranch(git);
    return merge(
      git,
      { ...(await fetchBranch(git, into, request)), into },
      request.worktreeSettings,
      attempt,
    );
  },

  merge: async (git, { name, into, message, worktreeSettings }, attempt) => {
    const source = name ?? attempt.worktree?.branch;
    if (source === undefined)
      throw new Error('give "branchName", since this event has no task with a worktree');
    const commit = await commitToMerge(git, source, attempt);
    if (commit === undefined) throw new Error(`there is no branch "${source}"`);
    const target = into ?? (await defaultMergeTarget(git, attempt));
    const task = source === attempt.worktree?.branch ? attempt.worktree.subject : undefined;
    return merge(git, { source, commit, into: target, message, task }, worktreeSettings, attempt);
  },

  stash: async (git, { message = 'Stashed by Hookline' }, attempt) => {
    await requireNoOperationInProgress(git);
    const mark = `(${trailerOf(attempt)})`;
    const isStashed = async (): Promise<boolean> =>
      (await git.run('stash', 'list', '--format=%gs')).includes(mark);
    if (!(await isStashed())) await git.run('stash', 'push', '--quiet', `--message=${message} ${mark}`);
    return (await isStashed()) ? { stashed: true } : { stashed: false, note: 'nothing to stash' };
  },

  'create-branch': async (git, { name = '' }) => ({
    branch: name,
    note: (await createBranch(git, name)) ? undefined : 'it exists already',
  }),

  'checkout-branch': async (git, { name = '' }) => {
    await requireNoOperationInProgress(git);
    if ((await git.branch()) !== name) await git.run('switch', '--quiet', '--no-overwrite-ignore', name);
    return { branch: name };
  },

  tag: async (git, { name = '', message, pushToRemote, remote }, attempt) => {
    const ref = `refs/tags/${name}`;
    const [tagged, head] = [await git.commitOf(ref), await git.commitOf('HEAD')];
    if (tagged === undefined) {
      await git.run(
        'tag',
        '--cleanup=whitespace',
        `--message=${withTrailer(message ?? name, attempt)}`,
        '--',
        name,
      );
    } else if (
      tagged !== head &&
      !(await git.run('cat-file', '-p', ref)).split('\n').includes(trailerOf(attempt))
    ) {
      throw new Error(`the tag "${name}" is on another commit; delete it, or choose another name`);
    }
    if (pushToRemote) await pushRef(git, await remoteFor(git, remote, await git.branch(), 'push'), ref);
    return { tag: name, commitHash: tagged ?? head };
  },
};

export const gitExecutor = implementInCheckout(definition, async (request, attempt) => {
  const { operation, pushToRemote, name, into, remote, cwd } = request;
  const folder = await insideWorkspace(workingFolderOf(attempt), cwd);
  const main = new Git(attempt.workspace.root, attempt.signal, attempt.env);
  for (const given of [name, into]) if (given !== undefined) await checkedRefName(main, given);
  return main.in(folder).exclusively(async (locked) => {
    const { git: inside = locked, work } = (await attempt.worktree?.open(locked)) ?? {};
    await work?.clearLocks();
    const git = inside.in(folder);
    const output = await OPERATIONS[operation](git, request, attempt, work);
    if (output.branch === undefined || !(pushToRemote || operation === 'push')) return output;
    return { ...output, pushedTo: await pushBranch(git, output.branch, remote) };
  });
});

/** A task's branch stands for all of that task's work, whichever event's hook names it. */
async function commitToMerge(
  git: Git,
  source: string,
  attempt: CheckoutAttempt,
): Promise<string | undefined> {
  const worktree = (await Worktree.list(attempt.workspace)).find(({ branch }) => branch === source);
  if (worktree && worktree.problem === undefined) return (await worktree.open(git)).work.wholeCommit();
  return (await tipOf(git, source)) ?? git.commitOf(source);
}

async function defaultMergeTarget(git: Git, attempt: CheckoutAttempt): Promise<string> {
  const { taskId, chainId } = attempt.variables;
  const main = git.in(attempt.workspace.root);
  if (taskId === undefined || typeof chainId !== 'string')
    return currentBranch(attempt.worktree ? main : git);
  const branch = await checkedRefName(
    git,
    branchOfChain(await attempt.api(({ chains }) => chains.get(chainId))),
  );
  await createBranch(main, branch);
  return branch;
}
