import type { JsonObject } from '#contracts';
import { Git, Worktree } from '#git';
import { implement, workplaceOf } from '#worker';
import type { Attempt } from '#worker';
import { insideWorkspace } from '../inside-workspace.js';
import { currentBranch, refName, requireQuiet } from './checks.js';
import { commit } from './commit.js';
import { git as definition } from './definition.js';
import type { GitRequest } from './definition.js';
import { merge } from './merge.js';
import { fetchBranch, pushBranch, remoteFor } from './remotes.js';
import { trailerOf, withTrailer } from './trailer.js';

/** Each finds out whether it has been done, so a second attempt changes nothing. `branch` is the one to push. */
type Operation = (
  git: Git,
  request: GitRequest,
  attempt: Attempt,
) => Promise<JsonObject & { branch?: string }>;

const OPERATIONS: Record<GitRequest['operation'], Operation> = {
  commit: async (git, request, attempt) => ({
    branch: await (request.pushToRemote ? currentBranch(git) : git.branch()),
    ...(await commit(git, request, attempt)),
  }),

  push: async (git, { name }) => ({ branch: name ?? (await currentBranch(git)) }),

  pull: async (git, request, attempt) => {
    const into = await currentBranch(git);
    return merge(git, { ...(await fetchBranch(git, into, request)), into }, attempt);
  },

  merge: async (git, { name, into, message }, attempt) => {
    const source = name ?? attempt.worktree?.branch;
    if (source === undefined)
      throw new Error('give "branchName", since this event has no task with a worktree');
    const commit = (await git.commitOf(`refs/heads/${source}`)) ?? (await git.commitOf(source));
    if (commit === undefined) throw new Error(`there is no branch "${source}"`);
    return merge(git, { source, commit, into: into ?? (await usualTarget(git, attempt)), message }, attempt);
  },

  stash: async (git, { message = 'Stashed by Hookline' }, attempt) => {
    await requireQuiet(git);
    const mark = `(${trailerOf(attempt)})`;
    const isStashed = async (): Promise<boolean> =>
      (await git.run('stash', 'list', '--format=%gs')).includes(mark);
    if (!(await isStashed())) await git.run('stash', 'push', '--quiet', `--message=${message} ${mark}`);
    return (await isStashed()) ? { stashed: true } : { stashed: false, note: 'nothing to stash' };
  },

  'create-branch': async (git, { name = '' }) => {
    if ((await git.commitOf(`refs/heads/${name}`)) !== undefined)
      return { branch: name, note: 'it exists already' };
    await git.run('branch', '--', name);
    return { branch: name };
  },

  'checkout-branch': async (git, { name = '' }) => {
    await requireQuiet(git);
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
    if (pushToRemote)
      await git.run('push', '--quiet', '--', await remoteFor(git, remote, await git.branch(), 'push'), ref);
    return { tag: name, commitHash: tagged ?? head };
  },
};

export const gitExecutor = implement(definition, async (request, attempt) => {
  const { operation, pushToRemote, name, into, remote, cwd } = request;
  const git = new Git(await insideWorkspace(workplaceOf(attempt), cwd), attempt.signal, attempt.env);
  for (const given of [name, into]) if (given !== undefined) await refName(git, given);
  return git.exclusively(async () => {
    const output = await OPERATIONS[operation](git, request, attempt);
    if (output.branch === undefined || !(pushToRemote || operation === 'push')) return output;
    return { ...output, pushedTo: await pushBranch(git, output.branch, remote) };
  });
});

/** For a task in a chain, the chain's branch. Otherwise the one that the main checkout is on. */
async function usualTarget(git: Git, attempt: Attempt): Promise<string> {
  const { taskId, chainId } = attempt.variables;
  const main = git.in(attempt.workspace.root);
  if (taskId === undefined || typeof chainId !== 'string')
    return currentBranch(attempt.worktree ? main : git);
  const branch = await refName(
    git,
    Worktree.branchOfChain(await attempt.api(({ chains }) => chains.get(chainId))),
  );
  if ((await git.commitOf(`refs/heads/${branch}`)) === undefined) await main.run('branch', '--', branch);
  return branch;
}
