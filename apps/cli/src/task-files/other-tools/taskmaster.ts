import { z } from 'zod';
import { HooklineError, isJsonObject } from '#contracts';
import type { JsonObject } from '#contracts';
import { remark, word, words } from '../fields.js';
import type { Warn } from '../task-list/items.js';
import type { TaskList } from '../task-list/task-list.js';
import { checked } from './json.js';
import { priorityOf, sections, tasksOfTickets } from './tickets.js';
import type { Ticket } from './tickets.js';

const subtask = z.object({
  id: word,
  title: word,
  description: remark,
  details: remark,
  testStrategy: remark,
  priority: remark,
  status: remark,
  dependencies: words,
});
const tag = z.object({ tasks: z.array(subtask.extend({ subtasks: z.array(subtask).nullish() })) });

/** The tags of a Taskmaster file that have tasks. A file from before tags is its `master`. */
export function tagsOf(content: JsonObject): Map<string, unknown> {
  const hasTasks = (value: unknown): boolean =>
    isJsonObject(value) &&
    Array.isArray(value.tasks) &&
    value.tasks.some((task) => isJsonObject(task) && 'dependencies' in task);
  return new Map(
    Object.entries({ ...(hasTasks(content) && { master: content }), ...content }).filter(([, value]) =>
      hasTasks(value),
    ),
  );
}

export function readTaskmaster(
  tags: Map<string, unknown>,
  wanted: string | undefined,
  file: string,
  warn: Warn,
): TaskList {
  const names = [...tags.keys()];
  const name = wanted ?? (names.length === 1 ? names[0] : 'master') ?? '';
  if (!tags.has(name))
    throw new HooklineError(
      'invalid-request',
      `${file} has no tasks under "${name}"; pass --tag with one of: ${names.join(', ')}`,
    );
  const others = names.filter((each) => each !== name);
  if (wanted === undefined && others.length > 0)
    warn(1, `only the tag ${name} is read; --tag imports one of the others: ${others.join(', ')}`);

  const tickets = checked(tag, tags.get(name), file).tasks.flatMap((task): Ticket[] => {
    const subtasks = task.subtasks ?? [];
    const fullId = (id: string): string => (id.includes('.') ? id : `${task.id}.${id}`);
    const siblings = new Set(subtasks.map(({ id }) => fullId(id)));
    return [
      { ...ticketOf(task), isGroup: subtasks.length > 0 },
      ...subtasks.map((each) => ({
        ...ticketOf(each),
        id: fullId(each.id),
        parent: task.id,
        dependencies: each.dependencies.map((id) =>
          siblings.has(fullId(id)) && id !== each.id ? fullId(id) : id,
        ),
      })),
    ];
  });
  return { name: name === 'master' ? 'taskmaster' : name, tasks: tasksOfTickets(tickets, warn) };
}

function ticketOf(task: z.output<typeof subtask>): Ticket {
  const { id, title, status = 'pending', dependencies } = task;
  const body = sections(task.description, { Details: task.details, 'How to test it': task.testStrategy });
  return { id, line: 1, title, body, status, dependencies, priority: priorityOf(task.priority) };
}
