import { hasMergeHooks, OwnWork, withQueueCheckout } from '#checkouts/git';
import { asTask, runSetup, runTeardown, withVariables } from '#checkouts/worker';
import type { Config, JsonObject, WorktreeSettings } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { commitTree, GitHooks, mergeTree, pathList, runMergeHooks } from '#git';
import type { Git } from '#git';
import type { Destination } from './places.js';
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
  destination: Destination,
  settings: WorktreeSettings,
  attempt: Attempt,
): Promise<JsonObject> {
  const main = from.in(attempt.workspace.root);
  // The action's `cwd` may be in another repository, to which the workspace's worktree settings do not apply.
  const isOwn = (await main.sharedFolder().catch(() => undefined)) === (await from.sharedFolder());
  const [git, preparation] = isOwn ? [main, settings] : [from, { root: settings.root, copy: [] }];
  const { source, commit, into, message, task } = request;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const tip = await destination.tip();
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
    const moved = await destination.move({ from: tip, to, reason: `hookline merge ${source}` });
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
  settings: Config['worktree'],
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

  return withQueueCheckout(
    git,
    attempt.workspace,
    { name: 'merge', root: settings.root },
    async (checkout) => {
      const { folder, variables } = checkout;
      const asMerge = asTask(withVariables(attempt, variables), 'merge/merge', { branch: into, folder });
      try {
        await checkout.make(
          { commit: merged, trusted: parents[0] ?? ours },
          {
            ...settings,
            runSetup: () => runSetup(settings, folder, asMerge),
            note: (text) => {
              attempt.log.info({}, text);
            },
          },
        );
        return await commitTree(git, {
          ...draft,
          message: await runMergeHooks(await checkout.withUserHooks(), draft),
        });
      } finally {
        await runTeardown(settings, folder, asMerge);
      }
    },
  );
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
