import { digestOf } from '#contracts/branch-names';
import type { NewTask, TaskEdit, TaskEntry, TaskTransition } from '#tasks';
import type { Task } from '#tasks/api';
import type { IssueText } from './reads.js';

/**
 * How an issue's task follows the issue. The task is changed only when the issue has changed since its record, so that
 * what a person does to the task stands.
 */

/** What an issue last gave its task. */
export type IssueRecord = {
  repository: string;
  number: number;
  label: string;
  /** The issue is open, and has the label. */
  isWanted: boolean;
  /** A digest of the issue's title and body. */
  text?: string;
  dependsOn?: string[];
  heldBy?: string[];
};

/** An open issue that has the label. */
export interface WantedIssue extends Pick<IssueRecord, 'repository' | 'number' | 'label'> {
  url: string;
  text: IssueText;
  /** The tasks of the blocking issues. */
  dependsOn: string[];
  /** The addresses of the blocking issues that are open and have no task. */
  heldBy: string[];
}

export function taskOfIssue(number: number): string {
  return `issue-${number}`;
}

export function issueUrlOf({ metadata: { issueUrl } }: Task): string | undefined {
  return typeof issueUrl === 'string' ? issueUrl : undefined;
}

export function recordOf({ repository, number, label, text, dependsOn, heldBy }: WantedIssue): IssueRecord {
  return {
    repository,
    number,
    label,
    isWanted: true,
    text: digestOf(`${text.title}\n${text.body}`, 32),
    dependsOn,
    heldBy,
  };
}

export function newTaskOf(issue: WantedIssue): Omit<NewTask, 'hooks'> {
  const { repository, number, url, text, dependsOn, heldBy } = issue;
  return {
    id: taskOfIssue(number),
    ...text,
    dependsOn,
    metadata: { repository, issueNumber: number, issueUrl: url },
    ...(heldBy.length > 0 && { status: 'blocked', reason: reasonToHold(heldBy) }),
  };
}

/** Whether a task takes changes from its issue: it has not started, or the issue is wanted again after it was cancelled. */
export function followsIssue(
  { task: { status }, previousStatus = 'todo' }: TaskEntry,
  before?: IssueRecord,
): boolean {
  if (status === 'cancelled') return before?.isWanted === false;
  return ['backlog', 'todo'].includes(status === 'blocked' ? previousStatus : status);
}

/** The edit, and then the transitions, that bring a task in line with its issue. */
export function changesFromIssue(
  { status }: Task,
  before: IssueRecord | undefined,
  issue: WantedIssue,
): { edit: TaskEdit; moves: Pick<TaskTransition, 'verb' | 'reason'>[] } {
  const { text, dependsOn, heldBy } = issue;
  const edit = {
    ...(recordOf(issue).text !== before?.text && text),
    dependsOn: dependsOn.join() === before?.dependsOn?.join() ? undefined : dependsOn,
  };
  const held = (before?.isWanted && before.heldBy) || [];
  const moves: Pick<TaskTransition, 'verb' | 'reason'>[] = [];
  if (status === 'cancelled')
    moves.push({ verb: 'retry', reason: `issue #${issue.number} is open and labelled again` });
  if (status !== 'blocked' && heldBy.some((url) => !held.includes(url)))
    moves.push({ verb: 'block', reason: reasonToHold(heldBy) });
  if (status === 'blocked' && held.length > 0 && heldBy.length === 0) moves.push({ verb: 'unblock' });
  return { edit, moves };
}

function reasonToHold(urls: string[]): string {
  return `its issue is blocked by ${urls.join(', ')}, for which there is no task`;
}
