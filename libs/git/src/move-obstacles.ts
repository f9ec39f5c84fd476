import { join } from 'node:path';
import { checkoutOf, operationOn } from './branches.js';
import { changesIn, pathList, statIn } from './checkout-state.js';
import { literally } from './commit-paths.js';
import type { Git } from './git.js';
import { withIndexCopy } from './index-copy.js';

/** Keeps a command line within the system's limit. */
const MAX_PATHSPECS = 500;
const MAX_WATCHED = 20;

/** Takes no lock and changes nothing. `patienceMs` is how long to wait for the lock of another git. */
export async function obstacleToMove(
  git: Git,
  branch: string,
  { from, to, patienceMs }: { from: string; to: string; patienceMs: number },
): Promise<string | undefined> {
  const checkout = await checkoutOf(git, branch);
  const operation = await operationOn(git, branch, checkout, { patienceMs });
  if (operation !== undefined || !checkout) return operation;
  const files = await withIndexCopy(checkout, (top) => filesInTheWay(top, from, to));
  if (files.length === 0) return undefined;
  return `uncommitted work in ${checkout.cwd} is in the way: ${pathList(files)}; commit, stash or move it`;
}

/** Whether the branch's checkout lacks a file that the move would change. */
export async function lacksMovingFile(git: Git, branch: string, from: string, to: string): Promise<boolean> {
  const checkout = await checkoutOf(git, branch);
  if (!checkout) return false;
  const changed = await checkout.names('diff-tree', '-r', '--name-only', '--diff-filter=ad', '-z', from, to);
  return changed.some((path) => !statIn(checkout, path));
}

export async function pathsOfObstacle(git: Git, branch: string, from: string, to: string): Promise<string[]> {
  const [shared, checkout] = [await git.sharedFolder(), await checkoutOf(git, branch)];
  if (!checkout) return [shared];
  const files = await withIndexCopy(checkout, (top) => filesInTheWay(top, from, to));
  // The obstacle lasts while any file is in the way, so some of them are enough.
  const some = files.slice(0, MAX_WATCHED).map((path) => join(checkout.cwd, path));
  return [shared, await checkout.ownFolder(), ...some];
}

async function filesInTheWay(top: Git, from: string, to: string): Promise<string[]> {
  const moving = new Set(await top.names('diff-tree', '-r', '--name-only', '-z', from, to));
  // git leaves alone a submodule's folder, and a path whose new content is staged already.
  const unlike = await top.run('diff-index', '--cached', '--raw', '-z', to);
  const written = [...unlike.matchAll(/:\d+ (\d+) [^\0]+\0([^\0]+)\0/g)].flatMap(([, mode, path = '']) =>
    moving.has(path) && mode !== '160000' ? path : [],
  );

  const [files, folders] = [new Set(written), new Set(written.flatMap(foldersOf))];
  const changed = (await changesIn(top))
    .map(({ path }) => path)
    .filter((path) =>
      moving.has(path)
        ? files.has(path)
        : folders.has(path) || foldersOf(path).some((each) => files.has(each)),
    );

  const tracked = new Set(await top.names('ls-files', '-z'));
  const occupied = [
    ...written.filter((path) => statIn(top, path)),
    ...[...folders].filter((path) => statIn(top, path)?.isDirectory() === false),
  ].filter((path) => !tracked.has(path));
  const others =
    occupied.length === 0
      ? []
      : await top.names(
          'ls-files',
          '-z',
          '--others',
          '--',
          ...occupied.slice(0, MAX_PATHSPECS).map(literally),
        );
  return [...new Set([...changed, ...others])].sort();
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
