import { pathList } from './checkout-state.js';
import { literally } from './commit-paths.js';
import type { Git } from './git.js';
import { NO_PERSONAL_ATTRIBUTES } from './settings.js';

const USUAL_SIZE = 7;
/** A line of "=" is left out, as it also underlines a heading. */
const MARKER = '^(<{7,}|>{7,})( |\r?$)';
const DIFF = ['diff-tree', '-r', '--find-renames', '--text', '--ignore-cr-at-eol', `-G${MARKER}`];

/** `main` is at the top of the user's checkout, and `top` at that of the task's, whose attributes count. */
export async function refuseConflictMarkers(
  main: Git,
  top: Git,
  { base, tree, isMerging }: { base: string; tree: string; isMerging: boolean },
): Promise<void> {
  const git = main.with(NO_PERSONAL_ATTRIBUTES);
  const changes = await git.run(...DIFF, '--diff-filter=d', '--name-status', '-z', base, tree);
  const files = isMerging ? await markedAndFiltered(top) : [];
  for (const [, renamed, path = ''] of changes.matchAll(/(?:R\d+\0([^\0]+)|[A-Z])\0([^\0]+)\0/g)) {
    const paths = [renamed ?? path, path].map(literally);
    const patch = await git.run(...DIFF, '--unified=0', base, tree, '--', ...paths);
    const [, , attribute] = await top
      .with(NO_PERSONAL_ATTRIBUTES)
      .names('check-attr', '-z', 'conflict-marker-size', '--', path);
    const size = Number(attribute) || USUAL_SIZE;
    if (new RegExp(`^\\+(<{${size}}|>{${size}})( |$)`, 'm').test(patch)) files.push(path);
  }
  if (files.length > 0) {
    throw new Error(
      `there are conflict markers in ${pathList([...new Set(files)])}; resolve each conflict, and delete its "<<<<<<<", "=======" and ">>>>>>>" lines`,
    );
  }
}

/** The unmerged files with markers that a filter such as Git LFS would hide, by storing the file in another form. */
async function markedAndFiltered(top: Git): Promise<string[]> {
  const unmerged = (await top.names('ls-files', '--unmerged', '-z')).map((entry) =>
    entry.replace(/^[^\t]+\t/, ''),
  );
  const found: string[] = [];
  for (const path of new Set(unmerged)) {
    const [, , filter] = await top.names('check-attr', '-z', 'filter', '--', path);
    const search = ['grep', '--quiet', '--text', '--extended-regexp', MARKER, '--', literally(path)];
    if (filter !== 'unspecified' && (await top.ask(...search)) !== undefined) found.push(path);
  }
  return found;
}
