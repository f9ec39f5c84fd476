import { commandFor, parseTaskName, streamName, streamOfTask, taskNamedIn } from '#contracts';
import type { Fact, TaskStatus } from '#contracts';
import type { RunTrigger } from '#hooks';
import type { Chain, Task } from './api/views.js';
import { isChainComplete, subjectOf } from './board.js';
import type { Board, TaskEntry } from './board.js';

/** `isBlocked` says that the merge is still wanted once the block is lifted. */
export type MergeRefusal = { reason: string; isBlocked?: true };

const PROGRESS: TaskStatus[] = ['backlog', 'todo', 'in-progress', 'in-review', 'landing', 'done'];

export function boardNamedIn(trigger: Fact): string | undefined {
  const task = taskOf(trigger);
  if (task !== undefined) return streamOfTask(task);
  const { chainId } = trigger.data;
  return typeof chainId === 'string' ? streamName('chain', chainId) : undefined;
}

export function mergeRefusal(trigger: RunTrigger, board: Board): MergeRefusal | undefined {
  const name = taskOf(trigger);
  const entry = name === undefined ? undefined : board.tasks.get(parseTaskName(name).taskId);
  return (entry && taskRefusal(trigger, entry)) ?? chainRefusal(trigger, board, name === undefined);
}

/** An event that names nothing in its data may still have a task as its subject. */
function taskOf({ subject, data }: Fact): string | undefined {
  return taskNamedIn(data) ?? (data.chainId === undefined ? subject : undefined);
}

function taskRefusal({ data, time }: RunTrigger, entry: TaskEntry): MergeRefusal | undefined {
  const { task, everCompleted, movedAt } = entry;
  const subject = subjectOf(task);
  const { status: before } = (data.task ?? {}) as Partial<Task>;
  if (time !== undefined && task.status === before) return undefined;
  const merging = `it would merge task ${subject}, which`;
  if (task.status === 'cancelled') return { reason: `${merging} is cancelled` };
  if (task.status === 'blocked')
    return {
      reason: `${merging} is blocked; "${commandFor({ kind: 'move-task', verb: 'retry', id: subject })}" lifts that`,
      isBlocked: true,
    };
  const isReworked = task.status === 'in-progress' && (task.rejections > 0 || everCompleted);
  const isBehind = before !== undefined && PROGRESS.indexOf(task.status) < PROGRESS.indexOf(before);
  // An event that carries no task, such as a session's, is compared by its time.
  const isSentBack = isBehind || (isReworked && (time === undefined || (!before && movedAt > time)));
  return isSentBack
    ? { reason: `${merging} has been rejected or reopened since; submit it again, and its hooks run again` }
    : undefined;
}

/** A task's event may merge its chain too, if it completed that. */
function chainRefusal(
  { data, time }: RunTrigger,
  { chain, completions }: Board,
  isAboutChain: boolean,
): MergeRefusal | undefined {
  if (!chain) return undefined;
  const before = time === undefined ? undefined : (data.chain as Chain | undefined);
  const merging = `it would merge chain ${chain.id}, which`;
  if (isAboutChain && chain.status !== before?.status) {
    if (chain.status === 'cancelled') return { reason: `${merging} is cancelled` };
    if (chain.status === 'blocked') return { reason: `${merging} is blocked`, isBlocked: true };
  }
  const wasComplete = before ? isChainComplete(before) : isAboutChain && completions > 0;
  return wasComplete && !isChainComplete(chain)
    ? { reason: `${merging} has been rejected or reopened since; its hooks run again when it completes` }
    : undefined;
}
