import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitOf, implementInCheckout, workingFolderOf } from '#checkouts/worker';
import type { CheckoutAttempt } from '#checkouts/worker';
import type { JsonObject } from '#contracts';
import { branchOfChain } from '#contracts/branch-names';
import { createBranch, requireNoOperationInProgress, tipOf } from '#git';
import type { Git } from '#git';
import { ancestors } from '#workspace';
import { insideWorkspace } from '../inside-workspace.js';
import { currentBranch, checkedRefName } from './checks.js';
import { commit } from './commit.js';
import { git as definition } from './definition.js';
import type { GitRequest } from './definition.js';
import { merge } from './merge.js';
import type { Merge } from './merge.js';
import { destinationOf, headOf, keepStash, lendBranch, withWorkOn } from './places.js';
import type { Place } from './places.js';
import { fetchBranch, pushBranch, pushRef, remoteFor } from './remotes.js';
import { trailerOf, withTrailer } from './trailer.js';

export * from './merge.js';
export * from './remotes.js';
export * from './trailer.js';

/** An operation checks whether it has been done, so a second attempt changes nothing. `branch` is the one to push. */
type Operation = (
  place: Place,
  request: GitRequest,
  attempt: CheckoutAttempt,
) => Promise<JsonObject & { branch?: string }>;

const OPERATIONS: Record<GitRequest['operation'], Operation> = {
  commit: async ({ git, work }, request, attempt) => {
    if (request.pushToRemote && !work) await currentBranch(git);
    const output = await commit(git, request, attempt, work);
    return { branch: await (request.pushToRemote ? currentBranch(git) : git.branch()), ...output };
  },

  push: async ({ git }, { name }) => ({ branch: name ?? (await currentBranch(git)) }),

  pull: async (place, request, attempt) => {
    const into = await currentBranch(place.git);
    return mergeInto(
      place,
      { ...(await fetchBranch(place.repository, into, request)), into },
      request,
      attempt,
    );
  },

  merge: async (place, request, attempt) => {
    const { name, into, message } = request;
    const { repository } = place;
    const source = name ?? attempt.worktree?.branch;
    if (source === undefined)
      throw new Error('give "branchName", since this event has no task with a worktree');
    // A task's branch stands for all of that task's work, whichever event's hook names it.
    const commit = await withWorkOn(source, place, attempt, async (work) =>
      work ? work.wholeCommit() : ((await tipOf(repository, source)) ?? repository.commitOf(source)),
    );
    if (commit === undefined) throw new Error(`there is no branch "${source}"`);
    const target = into ?? (await defaultMergeTarget(repository, attempt));
    const task = source === attempt.worktree?.branch ? attempt.worktree.subject : undefined;
    return mergeInto(place, { source, commit, into: target, message, task }, request, attempt);
  },

  stash: async ({ git, work }, { message = 'Stashed by Hookline' }, attempt) => {
    await requireNoOperationInProgress(git);
    const marked = `${message} (${trailerOf(attempt)})`;
    const isStashed = async (where: Git): Promise<boolean> =>
      (await where.run('stash', 'list', '--format=%gs')).includes(`(${trailerOf(attempt)})`);
    if (!(await isStashed(git))) await git.run('stash', 'push', '--quiet', `--message=${marked}`);
    if (!(await isStashed(git))) return { stashed: false, note: 'nothing to stash' };
    if (work && !(await isStashed(work.main))) await keepStash(work, marked);
    return { stashed: true };
  },

  'create-branch': async (place, { name = '' }) => ({
    branch: name,
    note: (await createBranch(place.repository, name, await headOf(place))) ? undefined : 'it exists already',
  }),

  'checkout-branch': async ({ git, work }, { name = '' }) => {
    await requireNoOperationInProgress(git);
    if ((await git.branch()) === name) return { branch: name };
    if (work) await lendBranch(work, name);
    await git.run('switch', '--quiet', '--no-overwrite-ignore', name);
    return { branch: name };
  },

  tag: async (place, { name = '', message, pushToRemote, remote }, attempt) => {
    const { git, repository } = place;
    const ref = `refs/tags/${name}`;
    const revision = await headOf(place);
    const [tagged, head] = [await repository.commitOf(ref), await repository.commitOf(revision)];
    if (tagged === undefined) {
      await repository.run(
        'tag',
        '--cleanup=whitespace',
        `--message=${withTrailer(message ?? name, attempt)}`,
        '--',
        name,
        revision,
      );
    } else if (
      tagged !== head &&
      !(await repository.run('cat-file', '-p', ref)).split('\n').includes(trailerOf(attempt))
    ) {
      throw new Error(`the tag "${name}" is on another commit; delete it, or choose another name`);
    }
    if (pushToRemote)
      await pushRef(repository, await remoteFor(repository, remote, await git.branch(), 'push'), ref);
    return { tag: name, commitHash: tagged ?? head };
  },
};

export const gitExecutor = implementInCheckout(definition, async (request, attempt) => {
  const folder = await insideWorkspace(workingFolderOf(attempt), request.cwd);
  const main = gitOf(attempt);
  const { worktree } = attempt;
  for (const given of [request.name, request.into])
    if (given !== undefined) await checkedRefName(main, given);
  if (!worktree)
    return main.in(folder).exclusively((git) => operate({ git, repository: git }, request, attempt));
  return main.exclusively((repository) =>
    worktree.withWork(repository, async (work) => {
      await work.clearLocks();
      const git = work.inside.in(folder);
      const isNested = ancestors(folder).find((each) => existsSync(join(each, '.git'))) !== worktree.path;
      return operate(isNested ? { git, repository: git } : { git, repository, work }, request, attempt);
    }),
  );
});

async function operate(place: Place, request: GitRequest, attempt: CheckoutAttempt): Promise<JsonObject> {
  const { operation, pushToRemote, remote } = request;
  const output = await OPERATIONS[operation](place, request, attempt);
  const { branch } = output;
  if (branch === undefined || !(pushToRemote || operation === 'push')) return output;
  // A task's branch may end in a snapshot of uncommitted work, which is not pushed.
  const source = await withWorkOn(branch, place, attempt, async (work) => work?.share());
  return { ...output, pushedTo: await pushBranch(place.repository, branch, remote, source) };
}

function mergeInto(
  place: Place,
  what: Merge,
  { worktreeSettings }: GitRequest,
  attempt: CheckoutAttempt,
): Promise<JsonObject> {
  const { repository } = place;
  return withWorkOn(what.into, place, attempt, (work) =>
    merge(repository, what, destinationOf(repository, what.into, work), worktreeSettings, attempt),
  );
}

async function defaultMergeTarget(repository: Git, attempt: CheckoutAttempt): Promise<string> {
  const { taskId, chainId } = attempt.variables;
  if (taskId === undefined || typeof chainId !== 'string') return currentBranch(repository);
  const branch = await checkedRefName(
    repository,
    branchOfChain(await attempt.api(({ chains }) => chains.get(chainId))),
  );
  await createBranch(gitOf(attempt), branch);
  return branch;
}
