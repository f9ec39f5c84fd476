import type { LandingEntry } from '#contracts';
import type { Attempt } from '#engine/worker';
import type { Git } from '#git';
import { trailerOf } from '../../../actions/src/git/trailer.js';

/** What the commits of the merge queue say about the tasks that they brought. */

const TASK = 'Hookline-Task';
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
  const trailers = [`${TASK}: ${entry.subject}`, `${APPROVED}: ${entry.commit}`, trailerOf(attempt)];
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

/** Newest first. */
export async function landingsSince(git: Git, commit: string, tip: string): Promise<Landing[]> {
  const records = await git.names(
    'log',
    '-z',
    '--format=%H%n%B',
    `--grep=^${APPROVED}: `,
    `${commit}..${tip}`,
    '--',
  );
  return records.flatMap((record) => {
    const { approved } = trailersOf(record);
    return approved === undefined ? [] : { commit: record.slice(0, record.indexOf('\n')), approved };
  });
}

/** The task and the approved commit that a message of the queue names. */
export function trailersOf(message: string): { task?: string; approved?: string } {
  const last = (name: string): string | undefined =>
    new RegExp(`[^]*^${name}: (\\S+)$`, 'my').exec(message)?.[1];
  return { task: last(TASK), approved: last(APPROVED) };
}
