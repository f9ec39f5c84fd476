import { trailerOf } from '#actions/git';
import { APPROVED_TRAILER, commitsBetween, landingsSince, TASK_TRAILER } from '#checkouts/git';
import type { Attempt } from '#engine/worker';
import type { Git } from '#git';
import type { LandingEntry } from '../steps.js';

export function subjectLine({ subject, title }: Omit<LandingEntry, 'commit'>): string {
  return title.replace(/[\s\0]+/g, ' ').trim() || subject;
}

export function landingMessage(entry: LandingEntry, attempt: Attempt): string {
  const trailers = [
    `${TASK_TRAILER}: ${entry.subject}`,
    `${APPROVED_TRAILER}: ${entry.commit}`,
    trailerOf(attempt),
  ];
  return `${subjectLine(entry)}\n\n${trailers.join('\n')}`;
}

export async function commitThatBrought(git: Git, tip: string, commit: string): Promise<string | undefined> {
  const landing = (await landingsSince(git, commit, tip)).findLast(({ approved }) => approved === commit);
  if (landing || (await commitsBetween(git, tip, commit)).brought.size > 0) return landing?.commit;
  const descendants = new Set(await git.lines('rev-list', '--ancestry-path', `${commit}..${tip}`));
  const line = await git.lines('rev-list', '--first-parent', `${commit}..${tip}`);
  const first = line.findLast((each) => descendants.has(each));
  return first === undefined || (await git.commitOf(`${first}^`)) === commit ? commit : first;
}
