import { trailerOf } from '#actions/git';
import {
  APPROVED_TRAILER,
  commitsBetween,
  landingsSince,
  OwnWork,
  TASK_TRAILER,
  trailersOf,
  workOfChain,
} from '#checkouts/git';
import type { Attempt } from '#engine/worker';
import type { Git } from '#git';
import { commitMessageOf, subjectLine } from '../commit-message.js';
import type { LandingEntry } from '../steps.js';

export function landingMessage(entry: LandingEntry, attempt: Attempt): string {
  const { tasks = [entry] } = entry;
  const trailers = [
    ...tasks.map(({ subject }) => `${TASK_TRAILER}: ${subject}`),
    `${APPROVED_TRAILER}: ${entry.commit}`,
    trailerOf(attempt),
  ];
  const list = tasks.length > 1 ? tasks.map((task) => `- ${subjectLine(task)}`).join('\n') : undefined;
  return `${commitMessageOf(entry, list)}\n\n${trailers.join('\n')}`;
}

/** What counts as removed is judged by the real target, also for a task that is joining its chain's branch. */
export function workOf(
  git: Git,
  { workspace }: Attempt,
  { subject, branch, tasks }: Pick<LandingEntry, 'subject' | 'branch' | 'tasks'>,
  target: string,
): OwnWork {
  return branch && tasks
    ? workOfChain(git, workspace, branch)
    : new OwnWork(git, workspace, subject, branch?.target ?? target, branch?.dropped);
}

/** The tasks that have changed some files on the way to `tip`, since `commit` forked from it. */
export async function tasksThatChanged(
  git: Git,
  files: string[],
  commit: string,
  tip: string,
): Promise<string[]> {
  // In the range `commit..tip`, git passes over the first merge after the fork.
  const range = `${await git.run('merge-base', commit, tip)}..${tip}`;
  const paths = files.map((file) => `:(top,literal)${file}`);
  const messages = await git.names('log', '-z', '--first-parent', '--format=%B', range, '--', ...paths);
  return [...new Set(messages.flatMap((message) => trailersOf(message).task ?? []))];
}

export async function commitThatBrought(git: Git, tip: string, commit: string): Promise<string | undefined> {
  const landing = (await landingsSince(git, commit, tip)).findLast(({ approved }) => approved === commit);
  if (landing || (await commitsBetween(git, tip, commit)).brought.size > 0) return landing?.commit;
  const descendants = new Set(await git.lines('rev-list', '--ancestry-path', `${commit}..${tip}`));
  const line = await git.lines('rev-list', '--first-parent', `${commit}..${tip}`);
  const first = line.findLast((each) => descendants.has(each));
  return first === undefined || (await git.commitOf(`${first}^`)) === commit ? commit : first;
}
