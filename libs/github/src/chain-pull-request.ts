import { firstCharacters, parseTaskName, taskSubject, usesPullRequests } from '#contracts';
import type { Landing } from '#contracts';
import { summariseFindings } from '#contracts/findings';
import { isOnChainBranch, tasksOf } from '#tasks';
import type { Board, NewTask } from '#tasks';
import type { Task } from '#tasks/api';
import { asPlainText } from './agent-text.js';
import { describeFailedChecks, unansweredReviews } from './readiness.js';
import type { MergeReadiness } from './reads.js';

/** With `landing.per: chain`, a chain's branch is one pull request, and what goes wrong there becomes a further task. */

export interface ChainStanding {
  title: string;
  body: string;
  /** Every task has joined the branch, and none is held. */
  isComplete: boolean;
  followUps: Answer[];
  /** How many follow-ups in a row checks and bots may cause. */
  limit: number;
}

/** A follow-up's `metadata.followUp`. Its task is the record that the reviews and the failed checks of `head` were passed on. */
type Answer = { reviews: (number | string)[]; head?: string; isForPerson: boolean };

export type FollowUp = Pick<NewTask, 'title' | 'body' | 'metadata'>;

/** Leaves most of GitHub's limit on a body for the report. */
const REQUEST_CHARACTERS = 20_000;
const LINE_CHARACTERS = 400;

/** A chain's pull request is kept under a name that no task can have. */
export function subjectOfChain(chainId: string): string {
  return taskSubject('', chainId);
}

export function isOfChain(subject: string): boolean {
  return parseTaskName(subject).taskId === '';
}

export function chainPullRequestOf({ chain }: Board, landing: Landing | undefined): string | undefined {
  return chain && usesPullRequests(landing) && landing.per === 'chain' ? subjectOfChain(chain.id) : undefined;
}

export function followUpsOf(board: Board): Answer[] {
  return tasksOf(board).flatMap(({ metadata }) => (isAnswer(metadata.followUp) ? [metadata.followUp] : []));
}

/** Anyone who adds a task can set its metadata. */
function isAnswer(value: unknown): value is Answer {
  return Array.isArray((value as Partial<Answer> | null | undefined)?.reviews);
}

/** The checks of a draft do not count, since a later task may be what passes them. */
export function followUpOn(
  readiness: MergeReadiness,
  { url, head }: { url: string; head: string },
  { isComplete, followUps, limit }: ChainStanding,
): FollowUp | undefined {
  const reviews = unansweredReviews(readiness);
  const isJudged = isComplete && !followUps.some((each) => each.head === head);
  const failures = isJudged ? describeFailedChecks(readiness.checks) : [];
  const isForPerson = reviews.some(({ author }) => !author.endsWith('[bot]'));
  const inARow = followUps.length - 1 - followUps.findLastIndex((each) => each.isForPerson);
  if (reviews.length + failures.length === 0 || (!isForPerson && inARow >= limit)) return undefined;
  const followUp = {
    reviews: reviews.map(({ id }) => id),
    isForPerson,
    ...(failures.length > 0 && { head }),
  };
  return {
    title:
      reviews.length > 0 ? 'Act on the review of the pull request' : 'Mend the checks of the pull request',
    body: [
      `This chain's work is in the pull request ${url}.`,
      ...failures,
      ...reviews.map(({ text }) => text),
    ].join('\n\n'),
    metadata: { followUp },
  };
}

/** Tasks that are yet to come are all listed alike, so that the text changes seldom. */
export function describeChain(board: Board, request: string | undefined): string {
  const tasks = tasksOf(board);
  const line = (text: string): string =>
    asPlainText(firstCharacters(text, LINE_CHARACTERS).replace(/\s+/g, ' '));
  const section = (
    heading: string,
    isListed: (task: Task) => boolean,
    more?: (task: Task) => string[],
  ): string[] => {
    const items = tasks
      .filter(isListed)
      .flatMap((task) => [
        `- \`${task.id}\` ${line(task.title)}`,
        ...(more?.(task) ?? []).map((text) => `  - ${line(text)}`),
      ]);
    return items.length > 0 ? [`## ${heading}`, items.join('\n')] : [];
  };
  const has =
    (...statuses: Task['status'][]) =>
    (task: Task): boolean =>
      statuses.includes(task.status) && !isOnChainBranch(task);
  const reasons = ({ reason }: Task): string[] => [reason ?? []].flat();
  const summaries = ({ summary }: Task): string[] => [summary ?? []].flat();
  return [
    ...(request === undefined
      ? []
      : ['## Request', firstCharacters(request, REQUEST_CHARACTERS).trim().replace(/^/gm, '> ')]),
    ...section('Blocked', has('blocked'), reasons),
    ...section('In this pull request', isOnChainBranch, (task) => [
      ...summaries(task),
      ...summariseFindings(task.findings).map((note) => `Note: ${note}`),
    ]),
    ...section('To come', has('todo', 'in-progress', 'in-review', 'landing')),
    ...section('Done with no change', (task) => task.status === 'done' && !task.commitHash, summaries),
    ...section('Landed earlier', (task) => task.status === 'done' && task.commitHash !== undefined),
    ...section('Left out', has('cancelled', 'reverted', 'backlog'), reasons),
    'Hookline keeps this text up to date. A review that requests changes, or an open thread, becomes a further task.',
  ].join('\n\n');
}
