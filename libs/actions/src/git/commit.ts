import { join, relative, resolve } from 'node:path';
import type { TaskWork } from '#checkouts/git';
import { workingFolderOf } from '#checkouts/worker';
import { areaOf, MANUAL, taskNamedIn } from '#contracts';
import type { JsonObject } from '#contracts';
import type { Attempt } from '#engine/worker';
import { changesIn, commitPaths, pathList, requireNoOperationInProgress, syncIndex } from '#git';
import type { Git } from '#git';
import { insideWorkspace } from '../inside-workspace.js';
import type { GitRequest } from './definition.js';
import { earlierCommit, withTrailer } from './trailer.js';

const MAX_FILES = 100;

export async function commit(
  git: Git,
  request: GitRequest,
  attempt: Attempt,
  work?: TaskWork,
): Promise<JsonObject> {
  const { message, paths, cwd } = request;
  if (message === undefined) throw new Error('"messageTemplate" is empty for this event');
  const isWhole = paths.length === 0 && cwd === '.' && triggerPath(attempt) === undefined;
  // The merge queue leaves a merge in progress for an agent to resolve, and this commit may come before its own.
  const endsMerge = isWhole && request.worktreeSettings.base !== undefined && work?.isMerging === true;
  await requireNoOperationInProgress(git, { whileLocked: () => work?.clearLocks(), endsMerge });
  const earlier = await earlierCommit(git, attempt);
  // The earlier attempt may have been killed before it wrote the index.
  if (earlier !== undefined && earlier === (await git.commitOf('HEAD'))) await syncIndex(await git.top());

  const text = withTrailer(message, attempt);
  let [files, leftOut]: [string[], string[]] = [[], []];
  if (work && isWhole) {
    files = await commitWork(work, text, endsMerge);
  } else if (earlier === undefined) {
    const pathspecs = await pathspecsOf(git, request, attempt);
    const isTasks = taskNamedIn(attempt.variables) !== undefined;
    leftOut = await uncommittable(git, pathspecs, isTasks && isWhole);
    if (isTasks && leftOut.length > 0) {
      throw new Error(
        `a commit would leave out ${pathList(leftOut)}, in a nested repository, outside the workspace or not named in UTF-8; commit that by hand, ignore it, or give "paths"`,
      );
    }
    files = await commitPaths((await work?.withUserHooks())?.in(git.cwd) ?? git, pathspecs, text);
    await work?.share();
  }

  const left = leftOut.length > 0 ? { leftOut: leftOut.slice(0, MAX_FILES) } : {};
  if (files.length > 0)
    return {
      committed: true,
      commitHash: await git.commitOf('HEAD'),
      files: files.slice(0, MAX_FILES),
      ...left,
    };
  return earlier === undefined
    ? { committed: false, note: 'nothing to commit', ...left }
    : { committed: true, commitHash: earlier };
}

/** Returns the paths that were committed. */
async function commitWork(work: TaskWork, message: string, endsMerge: boolean): Promise<string[]> {
  let before = 'HEAD';
  const head = await work.commit(message, {
    endsMerge,
    check: async (draft) => {
      const [ours, theirs] = draft.parents;
      before = ours;
      if (theirs !== undefined) await work.refuseConflictMarkers(theirs, draft);
    },
  });
  return work.main.names('diff-tree', '-r', '--name-only', '-z', before, head);
}

async function pathspecsOf(git: Git, { paths }: GitRequest, attempt: Attempt): Promise<string[]> {
  const given = paths.length > 0 ? paths : [{ path: triggerPath(attempt) ?? '.', pattern: undefined }];
  for (const { path } of given) await insideWorkspace(workingFolderOf(attempt), resolve(git.cwd, path));
  return given.map(({ path, pattern }) =>
    pattern === undefined ? `:(literal)${path}` : `:(glob)${pattern}`,
  );
}

/**
 * The changes that belong to another repository, those whose name cannot be passed back to git as it is not UTF-8, and
 * with `anywhere` also those outside the folder.
 */
async function uncommittable(git: Git, pathspecs: string[], anywhere: boolean): Promise<string[]> {
  const { cwd: top } = await git.top();
  const isOutside = (path: string): boolean => relative(git.cwd, join(top, path)).split('/')[0] === '..';
  const changes = await changesIn(git, anywhere ? [] : pathspecs);
  return changes
    .filter(({ path, isInNested }) => isInNested || path.includes('\ufffd') || (anywhere && isOutside(path)))
    .map(({ path }) => path);
}

function triggerPath(attempt: Attempt): string | undefined {
  const { triggerType, specPath, fileName } = attempt.variables;
  if (!['spec', 'file', MANUAL].includes(areaOf(triggerType as string))) return undefined;
  const path = typeof specPath === 'string' ? specPath.replace(/[^/]+\.md$/i, '') : fileName;
  return typeof path === 'string' ? resolve(workingFolderOf(attempt), path) : undefined;
}
