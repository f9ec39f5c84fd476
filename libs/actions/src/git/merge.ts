import { MissingDependency } from '#contracts';
import type { JsonObject } from '#contracts';
import { GitError, GitHooks } from '#git';
import type { Git } from '#git';
import { ActionFailure } from '#worker';
import type { Attempt } from '#worker';
import { requireQuiet } from './checks.js';
import { withTrailer } from './trailer.js';

export interface Merge {
  /** What is merged: its name for people, and its commit. */
  source: string;
  commit: string;
  into: string;
  /** With one, it makes a merge commit even where it could fast-forward. */
  message?: string;
}

const MOST_NAMED = 50;

/**
 * Makes the result apart from any checkout, so a conflict or a crash leaves nothing half done. Only then does the
 * branch move. Where it is checked out, that is a fast-forward, which git refuses if it would touch uncommitted work.
 */
export async function merge(git: Git, request: Merge, attempt: Attempt): Promise<JsonObject> {
  const { source, commit, into, message } = request;
  const ref = `refs/heads/${into}`;
  const tip = await git.commitOf(ref);
  if (tip === undefined) throw new Error(`there is no branch "${into}" to merge into`);
  const contains = async (later: string, earlier: string): Promise<boolean> =>
    (await git.ask('merge-base', '--is-ancestor', earlier, later)) !== undefined;
  if (await contains(tip, commit))
    return { merged: false, branch: into, commitHash: tip, note: `${into} already has all of ${source}` };

  const result =
    message === undefined && (await contains(commit, tip))
      ? commit
      : await mergeCommit(git, tip, request, attempt);
  const checkout = await git.run('for-each-ref', '--format=%(worktreepath)', ref);
  if (checkout === '') {
    await git.run('update-ref', '-m', `merge ${source}`, ref, result, tip);
    await announce(git, into, result, attempt);
  } else {
    await requireQuiet(git.in(checkout));
    await git
      .in(checkout)
      .run('merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', result);
  }
  return { merged: true, branch: into, commitHash: result };
}

async function mergeCommit(
  git: Git,
  tip: string,
  { source, commit, into, message }: Merge,
  attempt: Attempt,
): Promise<string> {
  const top = git.in(await git.run('rev-parse', '--show-toplevel'));
  const { exitCode, stdout, stderr } = await top.attempt([
    'merge-tree',
    '--write-tree',
    '--name-only',
    '--no-messages',
    '-z',
    tip,
    commit,
  ]);
  const [tree = '', ...files] = stdout.split('\0').filter(Boolean);
  if (exitCode === 1 && tree !== '') {
    const conflicts = files.slice(0, MOST_NAMED);
    const others = files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : '';
    throw new ActionFailure(
      `${source} conflicts with ${into} in ${conflicts.join(', ')}${others}; nothing was changed`,
      { conflicts },
    );
  }
  if (stderr.startsWith('usage:')) throw new MissingDependency('merging needs git 2.38 or later');
  if (exitCode !== 0) throw new GitError(`git merge failed: ${stderr}`);

  const signs = (await git.ask('config', '--bool', 'commit.gpgSign')) === 'true';
  const text = withTrailer(message ?? `Merge ${source} into ${into}`, attempt);
  return git.run('commit-tree', ...(signs ? ['--gpg-sign'] : []), '-p', tip, '-p', commit, '-m', text, tree);
}

/** git runs no `post-merge` for a branch that is not checked out. */
async function announce(git: Git, branch: string, commitHash: string, attempt: Attempt): Promise<void> {
  if (!(await (await GitHooks.of(git)).areInstalled())) return;
  const event = {
    type: 'git:merged',
    subject: `refs/heads/${branch}`,
    data: { operation: 'merge', branch, commitHash },
  };
  await attempt.api((hookline, once) => hookline.emit(event, once));
}
