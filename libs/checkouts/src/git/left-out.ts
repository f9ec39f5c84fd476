import { NO_PERSONAL_EXCLUDES, tipOf } from '#git';
import type { Git } from '#git';
import type { WorktreeRecord } from '#workspace';
import type { HeadLog } from './head-log.js';

/**
 * Files that systems, editors and tools generate. When the user's global ignore file lists one, it is not counted as
 * work.
 */
const GENERATED = [
  ...['.DS_Store', '._*', 'Thumbs.db', '*~', '.*.sw?', '.idea/', '.vscode/', '.direnv/'],
  ...['**/.claude/settings.local.json', 'node_modules/', '__pycache__/', '.*_cache/', '.venv/'],
];

/** Files that only the user's global ignore file hides may be work or secrets: neither commit nor drop them. */
export async function ignoredByUser(
  inside: Git,
  { ignored }: WorktreeRecord,
  visible: string[],
): Promise<string[]> {
  if (!ignored) return [];
  const known = new Set([...visible, ...ignored]);
  const folders = ignored.filter((path) => path.endsWith('/'));
  const untracked = await inside
    .with(NO_PERSONAL_EXCLUDES)
    .names(
      'ls-files',
      '-z',
      '--others',
      '--exclude-standard',
      ...GENERATED.map((glob) => `--exclude=${glob}`),
    );
  return untracked.filter((path) => !known.has(path) && !folders.some((folder) => path.startsWith(folder)));
}

/** A stash made by a hook's `stash` is intentional, and the user's repository has it too. */
export async function stashesIn(inside: Git): Promise<string[]> {
  const list = await inside.run('stash', 'list', '--format=%gd %gs');
  return [...list.matchAll(/^(\S+) (.*)$/gm)].flatMap(([, name, subject = '']) =>
    subject.includes('(Hookline-Cause: ') ? [] : `the stash ${name}, "${subject}" (pop or drop it)`,
  );
}

/** Commits that were made here, on a branch or a detached HEAD that was then left, and that none of `taken` holds. */
export async function commitsElsewhere(
  inside: Git,
  { branch }: WorktreeRecord,
  { made, left }: HeadLog,
  taken: string[],
): Promise<string[]> {
  const found: string[] = [];
  for (const name of left) {
    if (name === branch) continue;
    const isDetached = made.has(name);
    const tip = isDetached ? name : await tipOf(inside, name);
    if (tip === undefined) continue;
    const missing = await inside.run(
      ...['rev-list', '--cherry-pick', '--right-only', '--no-merges', `HEAD...${tip}`],
      ...['--not', ...taken],
    );
    if (!missing.split('\n').some((commit) => made.has(commit))) continue;
    found.push(
      isDetached
        ? `the commit ${name.slice(0, 12)}, which is on no branch (merge it into ${branch}, or forget it with "git reflog expire --expire=all HEAD")`
        : `the commits on the branch ${name} (merge it into ${branch}, or delete it)`,
    );
  }
  return found;
}
