import { announceMerge, pushRef } from '#actions/git';
import { blame, messageOf } from '#contracts';
import type { Attempt } from '#engine/worker';
import { checkoutOf, lacksMovingFile, moveBranch, obstacleToMove, setRefs, tipOf, tipOfTarget } from '#git';
import type { Git } from '#git';
import type { ProbeRequest } from '../questions.js';
import type { MoveResult, MoveStep, PullResult, PullStep } from '../steps.js';
import { Candidate } from './candidate.js';
import { fetchRequiredBranch, fetchTarget, queueRefsOf, remoteOfTarget } from './target.js';

/** Longer than an editor's own git holds the index lock. */
const LOCK_PATIENCE_MS = 2000;

export async function move(git: Git, step: MoveStep, attempt: Attempt): Promise<MoveResult> {
  const { target, base, candidate } = step;
  const tip = await tipOfTarget(git, target);
  const isNext = tip === base && candidate !== base && (await git.contains(candidate, base));
  const isMoved = !isNext && (await git.contains(tip, candidate));
  // `outdated` is right even if an earlier attempt has pushed: the next verify brings the remote's commits to the target.
  if (!isMoved && !isNext) return { result: 'outdated' };

  // Obstructions are checked before the push, and again under the lock, since a push may take long.
  const obstructed = step.push && !isMoved ? await findObstruction(git, step) : undefined;
  if (obstructed) return obstructed;
  const unpushed = step.push ? await pushCandidate(git, step) : undefined;
  if (unpushed) return unpushed;
  const outcome = await git.exclusively((locked) => moveLocally(locked, step));
  if (outcome.result !== 'moved') return outcome;

  const refs = queueRefsOf(target);
  await setRefs(git, { [refs.candidate]: undefined, [refs.fetched]: undefined });
  if (candidate !== base && !(await checkoutOf(git, target)))
    await announceMerge(git, target, candidate, attempt);
  return outcome;
}

/** New worktrees start from the local target, so it must hold a task's work before the task is done. */
export async function pull(git: Git, { target, commit }: PullStep, attempt: Attempt): Promise<PullResult> {
  const { base, candidate } = await mergeRemoteIntoTarget(git, target, attempt);
  if (!(await git.contains(candidate, commit)))
    throw new Error(`the remote's ${target} does not hold the merge commit ${commit}`);
  return {
    base,
    candidate,
    ...(await move(git, { step: 'move', target, base, candidate, push: false }, attempt)),
  };
}

/** Returns the target's tip as `base`, and the merge as `candidate`. The target does not move. */
export async function mergeRemoteIntoTarget(
  git: Git,
  target: string,
  attempt: Attempt,
): Promise<{ base: string; candidate: string }> {
  const base = await tipOfTarget(git, target);
  const merged = new Candidate(git, { target }, base, attempt);
  await merged.takeRemote(await fetchRequiredBranch(git, target));
  return { base, candidate: merged.tip };
}

export async function canGoOn(git: Git, { target, base, candidate }: ProbeRequest): Promise<boolean> {
  if (candidate === undefined) return (await tipOf(git, target)) !== base;
  return (await obstacleToMove(git, target, { from: base, to: candidate, patienceMs: 0 })) === undefined;
}

/** Must run under the repository's lock, since a git that has outlived an earlier attempt may still be moving the target. */
async function moveLocally(git: Git, step: MoveStep): Promise<MoveResult> {
  const { target, base, candidate } = step;
  const tip = await tipOfTarget(git, target);
  if (tip !== base || tip === candidate)
    return { result: (await git.contains(tip, candidate)) ? 'moved' : 'outdated' };
  // git itself refuses to overwrite uncommitted work, but not to bring back a file that a person has deleted.
  const obstructed =
    (await lacksMovingFile(git, target, base, candidate)) && (await findObstruction(git, step));
  if (obstructed) return obstructed;
  try {
    const change = { from: base, to: candidate, reason: 'hookline landing', patienceMs: LOCK_PATIENCE_MS };
    const moved = await moveBranch(git, target, change);
    return { result: moved === 'outdated' ? moved : 'moved' };
  } catch (error) {
    const cause = await findObstruction(git, step);
    if (!cause) throw error;
    return cause;
  }
}

async function findObstruction(
  git: Git,
  { target, base, candidate, commits = [] }: MoveStep,
): Promise<MoveResult | undefined> {
  const reason = await obstacleToMove(git, target, {
    from: base,
    to: candidate,
    patienceMs: LOCK_PATIENCE_MS,
  });
  if (reason === undefined) return undefined;
  const ofCommits: Record<string, string> = {};
  for (const commit of commits) {
    // A task's commit that the target had before has no part in the move.
    if (await git.contains(base, commit)) continue;
    const own = await obstacleToMove(git, target, { from: `${commit}^`, to: commit, patienceMs: 0 });
    if (own !== undefined) ofCommits[commit] = own;
  }
  return { result: 'obstructed', reason, ofCommits };
}

/** Returns nothing once the remote has the candidate. */
async function pushCandidate(git: Git, { target, candidate }: MoveStep): Promise<MoveResult | undefined> {
  const remote = await remoteOfTarget(git, target);
  try {
    await pushRef(git, remote, `refs/heads/${target}`, { source: candidate });
    return undefined;
  } catch (error) {
    const theirs = (await fetchTarget(git, target).catch(() => undefined))?.commit;
    if (theirs !== undefined && (await git.contains(theirs, candidate))) return undefined;
    if (theirs !== undefined && !(await git.contains(candidate, theirs))) return { result: 'outdated' };
    const reason = messageOf(error);
    if (blame({ step: 'push', message: reason }).on === 'task') return { result: 'refused', reason };
    throw error;
  }
}
