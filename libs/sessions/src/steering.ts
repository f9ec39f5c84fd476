import { shortened } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { isTaskFact } from '#tasks';
import type { TaskFact } from '#tasks';
import type { SupervisedTask } from './supervision.js';

/** Claude Code moves a hook's answer of over 10,000 characters to a file. */
const QUOTED_CHARACTERS = 8000;

/** What to tell a task's agent of an edit. An agent that starts after the edit has the new text in its prompt. */
export function editNotice(
  { events, sessions }: SupervisedTask,
  { position, subject, data: { task } }: HooklineEvent<TaskFact>,
): string | undefined {
  const before = events.filter(isTaskFact).findLast((event) => event.position < position)?.data.task;
  const hasAgent = sessions.some(({ isAuthor, created }) => isAuthor && created.position < position);
  if (!hasAgent || !['in-progress', 'in-review', 'blocked'].includes(task.status)) return undefined;
  if (before?.title === task.title && before.body === task.body) return undefined;
  const text = shortened(`${task.title}\n\n${task.body}`.trim(), QUOTED_CHARACTERS);
  return `The task has been edited; "hookline task show ${subject}" shows it. It now reads:\n\n${text}`;
}
