import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { Slot, Worktree } from '#checkouts/git';
import { KIB } from '#contracts';
import type { Landing } from '#contracts';
import { parseTasklessOwner } from '#contracts/checkout-owners';
import { branchClash, tipOf } from '#git';
import type { Git } from '#git';
import { canWriteIn } from '#workspace';
import type { Workspace } from '#workspace';
import type { Check } from './check.js';

const IDLE = 'idle checkouts';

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
): Promise<{ checks: [string, Check][]; notes: Map<string, string> }> {
  const checks: [string, Check][] = [];
  const notes = new Map<string, string>();
  for (const worktree of await Worktree.list(workspace)) {
    const { subject, path, kept, problem, isPending } = worktree;
    const name = `worktree of ${subject}`;
    const found = kept
      ? `its ${parseTasklessOwner(subject)?.kind ?? 'task'} is done, but ${path} is kept: ${kept.reason}`
      : isPending
        ? undefined
        : problem;
    if (found === undefined) continue;
    if (kept?.isUnmerged) notes.set(name, found);
    checks.push([name, () => (kept?.isUnmerged ? undefined : found)]);
  }
  const idle = Slot.idle(workspace)
    .map(({ path }) => path)
    .filter(existsSync);
  if (idle.length > 0) {
    const { stdout } = await execa('du', ['-skc', '--', ...idle], { reject: false });
    const megabytes = Math.ceil(Number.parseInt(stdout.split('\n').at(-1) ?? '0') / KIB);
    notes.set(IDLE, `${idle.length} kept for reuse, ${megabytes} MiB in ${dirname(idle[0] ?? '')}`);
    checks.push([IDLE, () => undefined]);
  }
  return { checks, notes };
}
