import type { LandingEntry } from '#contracts';
import type { Git } from '#git';
import type { Attempt } from '#worker';
import { trailerOf } from '../git/trailer.js';

/** What the commits of the merge queue say about the tasks that they brought. */

const APPROVED = 'Hookline-Commit';

/** A commit of the queue, and the approved commit whose work it brought. */
interface Landing {
  commit: string;
  approved: string;
}

export function subjectLine({ subject, title }: Omit<LandingEntry, 'commit'>): string {
  return title.replace(/[\s\0]+/g, ' ').trim() || subject;
}

export function landingMessage(entry: LandingEntry, attempt: Attempt): string {
  const trailers = [`Hookline-Task: ${entry.subject}`, `${APPROVED}: ${entry.commit}`, trailerOf(attempt)];
  return `${subjectLine(entry)}\n\n${trailers.join('\n')}`;
}

/** The commit that brought `commit` to `tip`, if `tip` holds its work: by the queue's doing, or by anyone's merge. */
export async function commitThatBrought(git: Git, tip: string, commit: string): Promise<string | undefined> {
  const landing = (await landingsSince(git, commit, tip)).findLast(({ approved }) => approved === commit);
  if (landing || !(await git.contains(tip, commit))) return landing?.commit;
  const descendants = new Set(await git.lines('rev-list', '--ancestry-path', `${commit}..${tip}`));
  const line = await git.lines('rev-list', '--first-parent', `${commit}..${tip}`);
  const first = line.findLast((each) => descendants.has(each));
  return first === undefined || (await git.commitOf(`${first}^`)) === commit ? commit : first;
}

/**
 * `tip`, as it is to be merged or compared with `commit`. A squash leaves no sign in the graph of what it merged, so git
 * would take that work for new on both sides. If `commit` continues squashed work, this makes a commit with the tree of
 * `tip` that has the squashed commits as further parents.
 */
export async function withSquashedParents(git: Git, tip: string, commit: string): Promise<string> {
  const landings = await landingsSince(git, commit, tip);
  const own = new Set(landings.length === 0 ? [] : await git.lines('rev-list', `${tip}..${commit}`));
  const parents = landings.flatMap(({ approved }) => (own.has(approved) ? ['-p', approved] : []));
  if (parents.length === 0) return tip;
  return git.run('commit-tree', '-p', tip, ...parents, '-m', 'Merge work that was squashed', `${tip}^{tree}`);
}

/** The commit from which the changes of `commits`, taken together, are their own and not those of `tip`. */
export async function baseOfChanges(
  git: Git,
  tip: string,
  ...commits: [string, ...string[]]
): Promise<string> {
  const base = await git.ask('merge-base', await withSquashedParents(git, tip, commits[0]), ...commits);
  if (base === undefined) throw new Error("the task's branch has no history in common with its target");
  return base;
}

/** Newest first. */
async function landingsSince(git: Git, commit: string, tip: string): Promise<Landing[]> {
  const records = await git.names(
    'log',
    '-z',
    '--format=%H%n%B',
    `--grep=^${APPROVED}: `,
    `${commit}..${tip}`,
    '--',
  );
  return records.flatMap((record) => {
    const [, hash, approved] = new RegExp(`^(\\w+)\n[^]*^${APPROVED}: (\\w+)$`, 'm').exec(record) ?? [];
    return hash === undefined || approved === undefined ? [] : { commit: hash, approved };
  });
}
