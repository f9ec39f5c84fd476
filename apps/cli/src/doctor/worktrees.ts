import type { Landing } from '#contracts';
import { branchClash, tipOf, Worktree } from '#git';
import type { Git } from '#git';
import type { Workspace } from '#workspace';
import type { Check } from './check.js';

/** What would keep any new worktree from being made. */
export async function worktreeObstacle(git: Git): Promise<string | undefined> {
  if (!(await git.commitOf('HEAD'))) return 'they need a git repository with a commit';
  for (const kind of ['task', 'tasks', 'chain']) {
    const clash = await branchClash(git, `hookline/${kind}/<ID>`);
    if (clash !== undefined) return clash;
  }
  return undefined;
}

/** What would keep any task from landing. */
export async function landingObstacle(git: Git, { into, push, via }: Landing): Promise<string | undefined> {
  if (!(await tipOf(git, into))) return `there is no branch "${into}"; create it, or correct landing.into`;
  const setting = via === 'pull-request' ? 'landing.via is pull-request' : push && 'landing.push is set';
  if (setting && (await git.lines('remote')).length === 0)
    return `${setting}, but the repository has no remote; add one with "git remote add"`;
  return undefined;
}

/** A check for each worktree that could not be made, or not be removed, and a note for each that waits for a merge. */
export async function worktreeStates(
  workspace: Workspace,
): Promise<{ checks: [string, Check][]; notes: Map<string, string> }> {
  const checks: [string, Check][] = [];
  const notes = new Map<string, string>();
  for (const { subject, path, kept, problem, isPending } of await Worktree.list(workspace)) {
    const name = `worktree of ${subject}`;
    const found = kept
      ? `its task is done, but ${path} is kept: ${kept.reason}`
      : isPending
        ? undefined
        : problem;
    if (found === undefined) continue;
    if (kept?.isUnmerged) notes.set(name, found);
    checks.push([name, () => (kept?.isUnmerged ? undefined : found)]);
  }
  return { checks, notes };
}
