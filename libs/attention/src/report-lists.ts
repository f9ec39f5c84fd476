import { FINISHED, taskNamedIn } from '#contracts';
import { summariseFindings } from '#contracts/findings';
import { listed } from '#landing';
import type { IndexedTask } from '#tasks';
import type { WaitingTask } from '#tasks/api';
import type { AttentionItem, Report, ReportedTask } from './api/views.js';

export type ListedTask = Omit<ReportedTask, 'cost' | 'costIsPartial'>;

type FinishedList = 'landed' | 'reverted' | 'unchanged' | 'cancelled' | 'done';

export type ReportLists = Pick<Report, 'needsYou' | 'inProgress' | 'notStarted' | 'counts'> &
  Record<Exclude<FinishedList, 'landed'> | 'backlog', ListedTask[]> & {
    landed: (ListedTask & { notes: string[] })[];
  };

export interface ReportInput {
  tasks: IndexedTask[];
  /** The unfinished tasks whose waits were read a moment earlier, as `needsYou` was. */
  open: WaitingTask[];
  needsYou: AttentionItem[];
  endings: ReadonlyMap<string, string>;
  since: string;
}

/** Puts each task of the period in exactly one list. A task whose wait was not read is only counted. */
export function sortIntoLists({ tasks, open, needsYou: items, endings, since }: ReportInput): ReportLists {
  const bySubject = new Map(tasks.map((task) => [task.subject, task]));
  const isFinished = (subject = ''): boolean => FINISHED.includes(bySubject.get(subject)?.status ?? 'todo');
  const lists: Omit<ReportLists, 'counts'> = {
    ...{ landed: [], reverted: [], unchanged: [], cancelled: [], done: [] },
    // A finished task keeps only the items that hold up no work, such as the failure of a hook that ran afterwards.
    needsYou: items.filter((item) => item.dismissible ?? !isFinished(taskNamedIn(item))),
    ...{ inProgress: [], notStarted: [], backlog: [] },
  };
  for (const [subject, time] of endings) {
    const task = bySubject.get(subject);
    if (!task || !isFinished(subject)) continue;
    const [list, entry] = [listOf(task), { subject, title: task.title, time, commitHash: task.commitHash }];
    if (list === 'landed') lists.landed.push({ ...entry, notes: summariseFindings(task.findings) });
    else lists[list].push({ ...entry, reason: list === 'unchanged' ? whyUnchanged(task) : task.reason });
  }

  const needing = new Set(lists.needsYou.map(taskNamedIn));
  const waits = new Map(open.map((task) => [task.subject, task]));
  const unread = { needsYou: 0, inProgress: 0, notStarted: 0 };
  for (const { subject, title, status, updatedAt: time } of tasks) {
    if (isFinished(subject) || needing.has(subject)) continue;
    const [list, waiting] = [status === 'todo' ? 'notStarted' : 'inProgress', waits.get(subject)] as const;
    if (status === 'backlog') lists.backlog.push(...(time >= since ? [{ subject, title, time }] : []));
    else if (waiting) lists[list].push(waiting);
    else unread[status === 'blocked' ? 'needsYou' : list]++;
  }
  const counts = Object.fromEntries(
    Object.entries(lists).map(([name, { length }]) => [name, length]),
  ) as Report['counts'];
  for (const name of ['needsYou', 'inProgress', 'notStarted'] as const) counts[name] += unread[name];
  return { ...lists, counts };
}

function listOf({ status, approvedCommit, target }: IndexedTask): FinishedList {
  if (status === 'cancelled' || status === 'reverted') return status;
  if (approvedCommit !== undefined) return 'landed';
  return target === undefined ? 'done' : 'unchanged';
}

function whyUnchanged({ summary, changedInPlace }: IndexedTask): string {
  if (changedInPlace)
    return `its agent worked in your own checkout, where nothing was verified: ${listed(changedInPlace)}`;
  return summary ?? 'it was submitted with nothing to land, and no reason';
}
