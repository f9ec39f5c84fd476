import { commandFor, HooklineError, shortened } from '#contracts';
import { subjectOf } from '#tasks';
import type { IndexedTask, NewTask } from '#tasks';
import type { Task } from '#tasks/api';

/**
 * A revert is a task of its own, which begins with the commit that undoes the work and with a person's approval. So it is
 * verified, lands, and goes to an agent on a conflict as any task does.
 */

const TITLE_CHARACTERS = 180;

type Landed = Pick<Task, 'id' | 'chainId' | 'approvedCommit'>;

export function revertOf(task: Task, reason: string | undefined): Omit<NewTask<never>, 'id'> {
  const { status, title, commitHash, approvedCommit, joinedAs, target } = task;
  const subject = subjectOf(task);
  if (status !== 'done' || commitHash === undefined || approvedCommit === undefined)
    throw new HooklineError(
      'transition-refused',
      `cannot revert task ${subject}: ${whyNothingToRevert(task)}`,
      {
        taskStatus: status,
      },
    );
  const commits = (joinedAs ?? [commitHash]).toReversed();
  const body = [
    `Take the work of task ${subject} off ${target}, and keep all that has landed since working.`,
    reason && `The reason: ${reason}`,
    `\`hookline task diff ${subject}\` shows that work. If your checkout still has it, begin with \`git revert -m 1 ${commits.join(' ')}\`.`,
  ];
  return {
    title: `Revert "${shortened(title, TITLE_CHARACTERS)}"`,
    body: body.filter(Boolean).join('\n\n'),
    status: 'in-review',
    reverts: { subject, approvedCommit, landed: commitHash, commits, reason },
  };
}

function whyNothingToRevert(task: Task): string {
  const { status } = task;
  if (status === 'done') return 'Hookline landed no commit of it';
  if (status === 'reverted' || status === 'cancelled') return `it is ${status}`;
  const cancel = commandFor({ kind: 'move-task', verb: 'cancel', id: subjectOf(task) });
  return `it is ${status}, and has not landed; "${cancel}" gives it up`;
}

/** A task that is done anew lands another commit, to which an earlier revert does not apply. */
export function isRevertOf({ reverts }: IndexedTask, task: Landed): boolean {
  return reverts?.subject === subjectOf(task) && reverts.approvedCommit === task.approvedCommit;
}

/** The subjects of the tasks whose revert has been taken off the target in turn. */
export function putBack(tasks: ReadonlyMap<string, IndexedTask>): Set<string> {
  const undone = [...tasks.values()].flatMap((revert) => {
    const task = revert.status === 'reverted' ? tasks.get(revert.reverts?.subject ?? '') : undefined;
    return task && isRevertOf(revert, task) ? task.subject : [];
  });
  return new Set(undone);
}

/** The tasks whose work a revert keeps off the target, each with the reason. */
export function takenOut(tasks: ReadonlyMap<string, IndexedTask>): Map<IndexedTask, string> {
  const found = new Map<IndexedTask, string>();
  for (const revert of tasks.values()) {
    const task = revert.reverts && tasks.get(revert.reverts.subject);
    if (task && revert.status === 'done' && revert.approvedCommit !== undefined && isRevertOf(revert, task))
      found.set(task, revert.reverts?.reason ?? `task ${revert.subject} took it off ${revert.target}`);
  }
  return found;
}
