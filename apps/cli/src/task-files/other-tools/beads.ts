import { z } from 'zod';
import { remark, word } from '../fields.js';
import type { Warn } from '../task-list/items.js';
import type { TaskList } from '../task-list/task-list.js';
import { checked, parseJson } from './json.js';
import { sections, tasksOfTickets } from './tickets.js';
import type { Ticket } from './tickets.js';

/** Beads counts from 0, the most urgent, to 4. */
const USUAL_PRIORITY = 2;
const ORDERING = ['blocks', 'conditional-blocks', 'waits-for'];
/** Beads keeps its agents' mail and bookkeeping in the same file. */
const NOT_WORK = ['message', 'event', 'gate', 'agent', 'role', 'memory'];

const kind = z.object({ _type: remark, issue_type: remark, status: remark });
const issue = kind.extend({
  id: word,
  title: word,
  priority: z.int().min(0).max(4).optional().catch(undefined),
  description: remark,
  design: remark,
  acceptance_criteria: remark,
  notes: remark,
  dependencies: z.array(z.object({ depends_on_id: word, type: word.default('blocks') })).nullish(),
});

export function readBeads(text: string, file: string, warn: Warn): TaskList {
  const tickets = new Map<string, Ticket>();
  for (const [index, source] of text.split('\n').entries()) {
    if (source.trim() === '') continue;
    const [line, where] = [index + 1, `${file}:${index + 1}`];
    const value = parseJson(source, where);
    const { _type, issue_type: type = _type ?? '', status = 'open' } = checked(kind, value, where);
    if (status === 'tombstone' || NOT_WORK.includes(type)) continue;

    const { id, title, priority, dependencies, ...rest } = checked(issue, value, where);
    const linked = (...types: string[]): string[] =>
      (dependencies ?? []).filter((each) => types.includes(each.type)).map((each) => each.depends_on_id);
    // After a merge an issue may have two lines, of which the later counts.
    tickets.set(id, {
      ...{ id, line, title, status },
      body: sections(rest.description, {
        Design: rest.design,
        'Acceptance criteria': rest.acceptance_criteria,
        Notes: rest.notes,
      }),
      priority: priority === undefined ? undefined : USUAL_PRIORITY - priority,
      dependencies: linked(...ORDERING),
      parent: linked('parent-child')[0] ?? /^(.+)\.\d+$/.exec(id)?.[1],
      isGroup: type === 'epic',
    });
  }
  return { name: 'beads', tasks: tasksOfTickets([...tickets.values()], warn) };
}
