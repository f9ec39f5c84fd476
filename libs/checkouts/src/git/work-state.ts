import { pathList, statIn, wholeStatusOf } from '#git';
import type { Git, Status } from '#git';
import type { WorktreeRecord } from '#workspace';
import { untouchedAmong } from './generated.js';
import { headLogOf } from './head-log.js';
import type { HeadLog } from './head-log.js';
import { commitsElsewhere, ignoredByUser, stashesIn } from './left-out.js';
import { workInSubmodules } from './submodules.js';
import type { Staging } from './transfer.js';

/** What a checkout holds at one moment. */
export interface WorkState extends Status {
  head: string;
  /** The commit that is being merged in. */
  merging?: string;
  log: HeadLog;
  submodules: string[];
  /** The changed paths that are the task's work. */
  uncommitted: string[];
  copies: string[];
  /** The changes that are still as the setup made them. */
  generated: string[];
  /** Stages the work, and nothing else. */
  staging: Staging;
}

export async function stateOf(inside: Git, record: WorktreeRecord): Promise<WorkState> {
  const { head, ...status } = await wholeStatusOf(inside);
  if (head === undefined)
    throw new Error(
      `the worktree ${inside.cwd} is on a branch with no commit; switch back to ${record.branch}`,
    );
  const unstaged = new Set(status.changes.flatMap(({ path, isStaged }) => (isStaged ? [] : path)));
  const copies = Object.keys(record.copied ?? {}).filter((path) => unstaged.has(path));
  const generated = untouchedAmong(inside.cwd, record.generated);
  const swept = await sweptUp(
    inside,
    record,
    generated.filter((path) => !unstaged.has(path)),
  );
  const notWork = new Set([...copies, ...generated.filter((path) => unstaged.has(path)), ...swept]);
  const changed = status.changes.map(({ path }) => path).filter((path) => !notWork.has(path));
  const absent = `0 ${'0'.repeat(head.length)}`;
  return {
    ...{ ...status, head, copies, generated },
    merging: statIn(inside, '.git/MERGE_HEAD') && (await inside.commitOf('MERGE_HEAD')),
    log: headLogOf(inside.cwd),
    uncommitted: [...changed, ...swept],
    staging: {
      except: [...notWork, ...changed.filter((path) => path.endsWith('/'))],
      entries: swept.map((path) => `${record.generated?.[path]?.entry ?? absent}\t${quoted(path)}\n`),
    },
  };
}

/** Names each piece of work that a commit of the checkout would not hold. `taken` are commits that hold none of it. */
export async function leftOutOf(
  inside: Git,
  main: Git,
  record: WorktreeRecord,
  { changes, uncommitted, copies, submodules, hasStash, log, merging }: WorkState,
  taken: () => Promise<string[]>,
): Promise<string[]> {
  const naming = (paths: string[], text: string): string[] =>
    paths.length > 0 ? [pathList(paths) + text] : [];
  const hasLeft = [...log.left].some((name) => name !== record.branch);
  return [
    ...naming(
      uncommitted.filter((path) => path.endsWith('/')),
      ', a nested repository (delete its .git, or make it a submodule)',
    ),
    ...naming(
      copies.filter((path) => statIn(inside, path)?.mtimeMs !== record.copied?.[path]),
      ', copied from your checkout and then changed ("git add" it, or list it in .gitignore)',
    ),
    ...naming(
      await ignoredByUser(
        inside,
        record,
        changes.map(({ path }) => path),
      ),
      ', which only your global ignore file lists ("git add --force" it, or list it in .gitignore)',
    ),
    ...(await workInSubmodules(inside, main, submodules)),
    ...(hasStash ? await stashesIn(inside) : []),
    ...(hasLeft
      ? await commitsElsewhere(inside, record, log, [...(await taken()), ...(merging ? [merging] : [])])
      : []),
  ];
}

/** Of the setup's changes that the index holds, those that it has from a `git add --all`, and not from the target. */
async function sweptUp(
  inside: Git,
  { baseCommits = [] }: WorktreeRecord,
  staged: string[],
): Promise<string[]> {
  const base = baseCommits.at(-1);
  if (staged.length === 0 || base === undefined) return [];
  const differing = new Set(await inside.names('diff-index', '--cached', '--name-only', '-z', base));
  return staged.filter((path) => differing.has(path));
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
