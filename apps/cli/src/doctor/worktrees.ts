import { Worktree } from '#checkouts/git';
import type { Landing } from '#contracts';
import { parseTasklessOwner } from '#contracts/checkout-owners';
import { branchClash, tipOf } from '#git';
import type { Git } from '#git';
import { canWriteIn } from '#workspace';
import type { Workspace } from '#workspace';
import type { Check } from './check.js';

export async function worktreeObstacle(git: Git, root: string): Promise<string | undefined> {
  if (!(await git.commitOf('HEAD'))) return 'they need a git repository with a commit';
  for (const kind of ['task', 'tasks', 'chain']) {
    const clash = await branchClash(git, `hookline/${kind}/<ID>`);
    if (clash !== undefined) return clash;
  }
  return canWriteIn(root)
    ? undefined
    : `this user cannot write in ${root}; change worktree.root, or in a container mount that folder`;
}

export async function identityObstacle(git: Git): Promise<string | undefined> {
  for (const variable of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'])
    if ((await git.ask('var', variable)) === undefined)
      return 'git does not know who commits; run "git config user.name NAME" and "git config user.email ADDRESS"';
  return undefined;
}

export async function landingObstacle(git: Git, { into, push, via }: Landing): Promise<string | undefined> {
  if (!(await tipOf(git, into))) return `there is no branch "${into}"; create it, or correct landing.into`;
  const setting = via === 'pull-request' ? 'landing.via is pull-request' : push && 'landing.push is set';
  if (setting && (await git.lines('remote')).length === 0)
    return `${setting}, but the repository has no remote; add one with "git remote add"`;
  return undefined;
}

export async function worktreeStates(
  workspace: Workspace,
  git: Git,
): Promise<{ checks: [string, Check][]; notes: Map<string, string> }> {
  const checks: [string, Check][] = [];
  const notes = new Map<string, string>();
  for (const worktree of await Worktree.list(workspace)) {
    const { subject, path, kept, problem, isPending } = worktree;
    const name = `worktree of ${subject}`;
    if (!isPending && (await worktree.hasMoved(git).catch(() => false))) {
      checks.push([name, () => movedAdvice(path)]);
      continue;
    }
    const found = kept
      ? `its ${parseTasklessOwner(subject)?.kind ?? 'task'} is done, but ${path} is kept: ${kept.reason}`
      : isPending
        ? undefined
        : problem;
    if (found === undefined) continue;
    if (kept?.isUnmerged) notes.set(name, found);
    checks.push([name, () => (kept?.isUnmerged ? undefined : found)]);
  }
  return { checks, notes };
}

function movedAdvice(path: string): string {
  return (
    'git knows it by another path, as when a container made it, so "git worktree prune" or "git gc" here would break it; ' +
    `give the repository one path everywhere, and run "git worktree repair ${path}"`
  );
}
