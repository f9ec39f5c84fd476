import { OwnWork, TemporaryCheckout } from '#checkouts/git';
import { asTask, runSetup } from '#checkouts/worker';
import type { Config, JsonObject, WorktreeSettings } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import {
  commitTree,
  GitHooks,
  hasMergeHooks,
  mergeTree,
  moveBranch,
  pathList,
  runMergeHooks,
  tipOf,
} from '#git';
import type { Git } from '#git';
import { withTrailer } from './trailer.js';

export interface Merge {
  source: string;
  commit: string;
  into: string;
  /** A message forces a merge commit, even where a fast-forward is possible. */
  message?: string;
  /** The task whose branch is merged. Only that task's own work is merged. */
  task?: string;
}

const MAX_CONFLICTS = 50;
const MAX_ROUNDS = 5;

export async function merge(
  from: Git,
  request: Merge,
  settings: WorktreeSettings,
  attempt: Attempt,
): Promise<JsonObject> {
  const main = from.in(attempt.workspace.root);
  // The action's `cwd` may be in another repository, to which the workspace's worktree settings do not apply.
  const isOwn = (await main.sharedFolder().catch(() => undefined)) === (await from.sharedFolder());
  const [git, preparation] = isOwn ? [main, settings] : [from, { root: settings.root, copy: [] }];
  const { source, commit, into, message, task } = request;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const tip = await tipOf(git, into);
    if (tip === undefined) throw new Error(`there is no branch "${into}" to merge into`);
    const unchanged = {
      merged: false,
      branch: into,
      commitHash: tip,
      note: `${into} already has all of ${source}`,
    };
    if (await git.contains(tip, commit)) return unchanged;

    const { ours, hasRemoved } =
      task === undefined
        ? { ours: tip, hasRemoved: false }
        : await new OwnWork(git, attempt.workspace, task, into).against(tip, commit);
    const isFastForward = message === undefined && !hasRemoved && (await git.contains(commit, tip));
    const parents = hasRemoved ? [tip] : [tip, commit];
    const to = isFastForward
      ? commit
      : await mergeCommit(git, request, { ours, parents }, preparation, attempt);
    if (to === undefined) return unchanged;
    const moved = await moveBranch(git, into, { from: tip, to, reason: `hookline merge ${source}` });
    if (moved === 'outdated') continue;
    if (moved === 'moved') await announceMerge(git, into, to, attempt);
    return { merged: true, branch: into, commitHash: to };
  }
  throw new Error(`${into} moved ${MAX_ROUNDS} times while ${source} was being merged into it; retry`);
}

async function mergeCommit(
  git: Git,
  { source, commit, into, message = `Merge ${source} into ${into}` }: Merge,
  { ours, parents }: { ours: string; parents: string[] },
  { root, copy, setup }: Config['worktree'],
  attempt: Attempt,
): Promise<string | undefined> {
  const { tree, conflicts } = await mergeTree(git, ours, commit);
  if (conflicts) {
    throw new ActionFailure(
      `${source} conflicts with ${into} in ${pathList(conflicts)}; nothing was changed`,
      {
        conflicts: conflicts.slice(0, MAX_CONFLICTS),
      },
    );
  }
  if (parents.length === 1 && tree === (await git.run('rev-parse', `${ours}^{tree}`))) return undefined;
  const draft = { tree, parents, message: withTrailer(message, attempt) };
  const merged = await commitTree(git, draft);
  if (!(await hasMergeHooks(git))) return merged;

  return TemporaryCheckout.use(git, attempt.workspace, { name: 'merge', root }, async (checkout) => {
    const inside = await checkout.make(merged, {
      copy,
      setup: (folder) => runSetup(setup, folder, asTask(attempt, 'merge/merge', { branch: into, folder })),
      note: (text) => {
        attempt.log.info({}, text);
      },
    });
    return commitTree(git, { ...draft, message: await runMergeHooks(inside, draft) });
  });
}

/** git runs no `post-merge` for a branch that is not checked out. */
export async function announceMerge(
  git: Git,
  branch: string,
  commitHash: string,
  attempt: Attempt,
): Promise<void> {
  if (!(await (await GitHooks.of(git.in(attempt.workspace.root))).areInstalled())) return;
  const event = {
    type: 'git:merged',
    subject: `refs/heads/${branch}`,
    data: { operation: 'merge', branch, commitHash },
  };
  await attempt.api((hookline, once) => hookline.emit(event, once));
}
