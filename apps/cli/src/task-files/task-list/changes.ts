import { isDeepStrictEqual } from 'node:util';
import { parseTaskName } from '#contracts';
import type { Task } from '#tasks/api';
import type { Warn } from './items.js';
import { orderTasks, progressInFile } from './order.js';
import type { OrderedTask, Progress } from './order.js';
import type { ListedTask } from './task-list.js';

type Edit = Pick<OrderedTask, 'title' | 'body' | 'metadata' | 'dependsOn' | 'testsFirst'>;

export interface Changes {
  /**
   * In order. Each step gives a task its final dependencies, all of which have theirs already, so no task can start too
   * early and no cycle forms on the way.
   */
  steps: (
    | { kind: 'add'; task: OrderedTask }
    | { kind: 'edit'; id: string; edit: Edit; isNowRequired: boolean }
  )[];
  ticked: string[];
  unchanged: string[];
  missing: string[];
}

export function planChanges(listed: ListedTask[], stored: Task[], warn: Warn): Changes {
  const known = new Map(stored.map((task) => [task.id, task]));
  const tasks = new Map(listed.map((task) => [task.id, task]));
  const progressOf = (task: ListedTask): Progress => progressInChain(task, known.get(task.id));
  const isDone = (id: string): boolean => (known.get(id) ?? tasks.get(id))?.status === 'done';
  const isDropped = (id: string): boolean => {
    const task = tasks.get(id);
    return task?.status === 'done' && progressOf(task) === 'skipped';
  };
  const isImported = (id: string): boolean => known.get(id)?.metadata.taskList !== undefined;

  const changes: Changes = {
    steps: [],
    ticked: [],
    unchanged: [],
    missing: stored
      .filter(
        ({ id, status }) => isImported(id) && !tasks.has(id) && status !== 'done' && status !== 'cancelled',
      )
      .map(({ id }) => id),
  };
  for (const task of orderTasks(listed, progressOf, warn)) {
    const { id, title, body } = task;
    const wanted = task.dependsOn.filter((each) => !isDropped(each));
    const before = known.get(id);
    if (!before) {
      changes.steps.push({ kind: 'add', task: { ...task, dependsOn: wanted } });
    } else if (!isUnstarted(before)) {
      changes.unchanged.push(id);
      if (before.title !== title && !isOver(task))
        warn(
          task.line,
          `${id} is ${before.status} as "${before.title}", and stays so; if this is other work, give it a new id`,
          task.file,
        );
    } else if (isOver(task)) {
      changes.ticked.push(id);
    } else {
      // Dependencies that are done hold nothing up, and those outside the file were added by hand.
      const had = (before.dependsOn ?? []).map((subject) => idWithin(before.chainId, subject));
      const kept = had.filter((each) => wanted.includes(each) || isDone(each) || !isImported(each));
      const dependsOn = [...new Set([...kept, ...wanted.filter((each) => !isDone(each))])];
      const edit = {
        title,
        body,
        dependsOn,
        ...(task.testsFirst && { testsFirst: true }),
        metadata: { ...before.metadata, ...task.metadata },
      };
      const isNowRequired =
        before.status === 'backlog' && before.metadata.optional === true && task.status === 'todo';
      if (isDeepStrictEqual({ ...before, ...edit }, { ...before, dependsOn: had }))
        changes.unchanged.push(id);
      else changes.steps.push({ kind: 'edit', id, edit, isNowRequired });
    }
  }
  return changes;
}

function progressInChain(task: ListedTask, stored: Task | undefined): Progress {
  if (!stored) return progressInFile(task);
  if (stored.status === 'done') return 'done';
  if (task.metadata.optional === true) return 'skipped';
  if (isOver(task) && (isUnstarted(stored) || stored.status === 'cancelled')) return 'skipped';
  return isUnstarted(stored) ? 'waiting' : 'started';
}

function idWithin(chainId: string | undefined, subject: string): string {
  const name = parseTaskName(subject);
  return name.chainId === chainId ? name.taskId : subject;
}

function isOver({ status }: ListedTask): boolean {
  return status === 'done' || status === 'cancelled';
}

function isUnstarted({ status }: Task): boolean {
  return status === 'todo' || status === 'backlog';
}
