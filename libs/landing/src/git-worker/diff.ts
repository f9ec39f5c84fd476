import { OwnWork, Worktree } from '#checkouts/git';
import { tipOf } from '#git';
import type { Git } from '#git';
import { readChanges } from '#review/git-worker';
import type { Workspace } from '#workspace';
import type { DiffAnswer, DiffRequest } from '../questions.js';
import { revisionOfTarget } from './target.js';

/** Changes no checkout. */
export async function taskDiff(git: Git, workspace: Workspace, request: DiffRequest): Promise<DiffAnswer> {
  const { subject, submitted, landed } = request;
  const between = (from: string, to: string): Promise<DiffAnswer> => readChanges(git, { from, to }, request);
  const named = landed ?? submitted;
  const commit = named && (await git.commitOf(named));
  if (named && !commit) return { refusal: `the repository does not have the commit ${named} of ${subject}` };
  if (commit && landed) return between(`${commit}^`, commit);

  const worktree = new Worktree(workspace, subject);
  const target = request.target ?? worktree.base;
  const tip = target === undefined ? await git.commitOf('HEAD') : await revisionOfTarget(git, target);
  const isOpen = !commit && worktree.problem === undefined;
  const head = isOpen
    ? (await worktree.withWork(git, (work) => work.handOver())).commit
    : commit || (await tipOf(git, worktree.branch));
  if (head === undefined) return { refusal: `${subject} has no worktree or branch` };
  if (tip === undefined) return { refusal: `there is no branch "${target}" to compare ${subject} with` };
  return between(await new OwnWork(git, workspace, subject, target).base(tip, head), head);
}
