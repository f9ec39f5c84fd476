import { OwnWork, Worktree } from '#checkouts/git';
import { KIB } from '#contracts';
import { diffOf, tipOf } from '#git';
import type { Git } from '#git';
import type { Workspace } from '#workspace';
import type { DiffAnswer, DiffRequest } from '../questions.js';
import { revisionOfTarget } from './target.js';

/** The answer must fit in one message of 1 MiB, and JSON takes up to six bytes for one. */
const MAX_BYTES = 160 * KIB;

/** Takes no lock, and changes no checkout. */
export async function taskDiff(git: Git, workspace: Workspace, request: DiffRequest): Promise<DiffAnswer> {
  const { subject, submitted, landed, stat } = request;
  const between = (from: string, to: string): Promise<DiffAnswer> =>
    diffOf(git, { from, to, stat, maxBytes: MAX_BYTES });
  const named = landed ?? submitted;
  const commit = named && (await git.commitOf(named));
  if (named && !commit) return { refusal: `the repository does not have the commit ${named} of ${subject}` };
  if (commit && landed) return between(`${commit}^`, commit);

  const worktree = new Worktree(workspace, subject);
  const target = request.target ?? worktree.base;
  const tip = target === undefined ? await git.commitOf('HEAD') : await revisionOfTarget(git, target);
  const head = commit || (await tipOf(git, worktree.branch));
  const isOpen = !commit && worktree.problem === undefined;
  if (!isOpen && head === undefined) return { refusal: `${subject} has no worktree or branch` };
  if (tip === undefined) return { refusal: `there is no branch "${target}" to compare ${subject} with` };
  if (!isOpen && head !== undefined)
    return between(await new OwnWork(git, workspace, subject, target).base(tip, head), head);

  const { git: inside, work } = await worktree.open(git);
  return between(
    await new OwnWork(inside, workspace, subject, target).base(tip, 'HEAD', (await work.merging()) ?? 'HEAD'),
    await work.snapshot(),
  );
}
