import { digestOf } from '#contracts/branch-names';
import type { NewTask, TaskEdit, TaskEntry, TaskTransition } from '#tasks';
import type { Task } from '#tasks/api';
import type { IssueText } from './reads.js';

/** A task is changed only when its issue has changed since the last record, so that a person's edits stand. */

export type IssueRecord = {
  repository: string;
  number: number;
  label: string;
  isWanted: boolean;
  text?: string;
  dependsOn?: string[];
  heldBy?: string[];
};

export interface WantedIssue extends Pick<IssueRecord, 'repository' | 'number' | 'label'> {
  url: string;
  text: IssueText;
  dependsOn: string[];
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
