import { join } from 'node:path';
import { fetchBranch, remoteFor } from '#actions/git';
import { digestOf } from '#contracts/branch-names';
import { tipOf } from '#git';
import type { Git } from '#git';

/** `git ls-remote --exit-code` exits with this when the remote has no such ref. */
const NO_SUCH_REF = 2;

/**
 * The refs that the queue keeps for a target until it has moved it. `candidate` keeps that commit from `git gc`.
 * `fetched` is the target with the remote's new commits merged in.
 */
export function queueRefsOf(target: string): Record<'candidate' | 'fetched', string> {
  const name = digestOf(target, 16);
  return { candidate: `refs/hookline/candidate/${name}`, fetched: `refs/hookline/fetched/${name}` };
}

/** The commit onto which the queue merges: the target, with the remote's commits if it has fetched newer ones. */
export async function revisionOfTarget(git: Git, target: string): Promise<string | undefined> {
  const tip = await tipOf(git, target);
  if (tip === undefined) return undefined;
  const fetched = await git.commitOf(queueRefsOf(target).fetched);
  return fetched !== undefined && (await git.contains(fetched, tip)) ? fetched : tip;
}

export function remoteOfTarget(git: Git, target: string): Promise<string> {
  return remoteFor(git, undefined, target, 'push');
}

export type Fetched = { source: string; commit: string };

/**
 * Fetches a branch of the remote that the target is pushed to, by default the target's own. `undefined` if the remote
 * does not have it.
 */
export async function fetchTarget(git: Git, target: string, name = target): Promise<Fetched | undefined> {
  return fetchFrom(git, await remoteOfTarget(git, target), target, name);
}

async function fetchFrom(
  git: Git,
  remote: string,
  target: string,
  name: string,
): Promise<Fetched | undefined> {
  try {
    // Of two fetches at once, one fails to update the remote-tracking ref.
    return await git.holding(join(await git.sharedFolder(), 'hookline-fetch-lock'), (locked) =>
      fetchBranch(locked, target, { remote, name }),
    );
  } catch (error) {
    const { exitCode } = await git.attempt(['ls-remote', '--exit-code', '--', remote, `refs/heads/${name}`]);
    if (exitCode !== NO_SUCH_REF) throw error;
    return undefined;
  }
}

/** With a fork, the target comes from the remote that it tracks, and a task's branch from the one that is pushed to. */
export async function fetchRequiredBranch(git: Git, target: string, name = target): Promise<Fetched> {
  const remote = await remoteFor(git, undefined, target, name === target ? 'upstream' : 'push');
  const fetched = await fetchFrom(git, remote, target, name);
  if (fetched) return fetched;
  throw new Error(`the remote has no branch "${name}"; push it`);
}
