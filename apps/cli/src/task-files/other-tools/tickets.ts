import { foldName, NAME } from '#contracts';
import { brief } from '../../output/layout.js';
import type { Warn } from '../task-list/items.js';
import { slugOf, TITLE_LENGTH } from '../task-list/task-list.js';
import type { ListedTask } from '../task-list/task-list.js';

/** One item of another tool's plan, in which only declared dependencies give an order. */
export interface Ticket extends Pick<ListedTask, 'id' | 'line' | 'file' | 'title' | 'body'> {
  /** In the tool's own words. */
  status: string;
  priority?: number;
  dependencies: string[];
  parent?: string;
  /** Its children are the work, and it is their context. */
  isGroup?: boolean;
}

const STATUSES: Record<ListedTask['status'], RegExp> = {
  todo: /^(todo|open|pending|ready|new|inprogress|doing|review|inreview)$/,
  backlog: /^(backlog|deferred|blocked|draft|onhold|pinned)$/,
  done: /^(done|closed|completed?)$/,
  cancelled: /^(cancell?ed|won'?t(do|fix)|obsolete|superseded)$/,
};
const PRIORITIES = new Map(Object.entries({ critical: 2, high: 1, medium: 0, low: -1 }));

export function priorityOf(name: string | undefined): number | undefined {
  return PRIORITIES.get(name?.toLowerCase() ?? '');
}

export function statusOf(name: string): ListedTask['status'] | undefined {
  return (Object.keys(STATUSES) as ListedTask['status'][]).find((each) =>
    STATUSES[each].test(foldName(name)),
  );
}

/** The first part is the text itself, and each other gets its heading. */
export function sections(text: string | undefined, parts: Record<string, string | undefined>): string {
  const headed = Object.entries(parts).map(([heading, part]) => part && `### ${heading}\n\n${part}`);
  return [text, ...headed].filter(Boolean).join('\n\n');
}

/** What a group depends on, each task in it does. Depending on a group is depending on all of its tasks. */
export function tasksOfTickets(given: Ticket[], warn: Warn): ListedTask[] {
  const tickets = new Map<string, Ticket>();
  for (const ticket of given) {
    if (tickets.has(ticket.id))
      warn(ticket.line, `left out, as another task has the id ${ticket.id}: ${ticket.title}`, ticket.file);
    else tickets.set(ticket.id, ticket);
  }
  const groupsOf = ({ parent }: Ticket): Ticket[] => {
    const above = new Set<Ticket>();
    for (
      let each = tickets.get(parent ?? '');
      each && !above.has(each);
      each = tickets.get(each.parent ?? '')
    )
      above.add(each);
    return [...above].filter(({ isGroup }) => isGroup);
  };
  const work = [...tickets.values()].filter(({ isGroup }) => !isGroup);
  const members = new Map([...tickets.values()].map((ticket) => [ticket, [] as Ticket[]]));
  for (const ticket of work)
    for (const each of [ticket, ...groupsOf(ticket)]) members.get(each)?.push(ticket);

  for (const ticket of tickets.values()) {
    const { id, line, file, status, title, dependencies } = ticket;
    if (['done', 'cancelled'].includes(statusOf(status) ?? '')) continue;
    if (members.get(ticket)?.length === 0)
      warn(line, `left out, as ${id} is a group with no task: ${title}`, file);
    else if (!statusOf(status))
      warn(
        line,
        `${id} goes to the backlog, as its status ${status ? `"${status}" is unknown` : 'is missing'}`,
        file,
      );
    for (const other of dependencies.filter((each) => !tickets.has(each)))
      warn(line, `${id} depends on ${other}, which is no task of this plan`, file);
  }

  return work.map((ticket): ListedTask => {
    const groups = groupsOf(ticket);
    const line = [ticket, ...groups];
    const statuses = line.map(({ status }) => statusOf(status) ?? 'backlog');
    const status =
      (['done', 'cancelled', 'backlog'] as const).find((each) => statuses.includes(each)) ?? 'todo';
    const awaited = line
      .flatMap(({ dependencies }) => dependencies.flatMap((id) => tickets.get(id) ?? []))
      .filter((each) => !line.includes(each))
      .flatMap((each) => members.get(each) ?? []);
    const context = groups.map(({ id, title, body }) => `## Part of ${id}: ${title}\n\n${body}`.trim());
    return {
      id: taskIdOf(ticket),
      line: ticket.line,
      file: ticket.file,
      title: brief(ticket.title, TITLE_LENGTH) || ticket.id,
      body: [ticket.body || ticket.title, ...context].join('\n\n'),
      status,
      priority: line.find(({ priority }) => priority !== undefined)?.priority,
      metadata: { optional: status === 'backlog' },
      isBesidePrevious: ticket !== work[0],
      declared: [...new Set(awaited.filter((each) => each !== ticket).map(taskIdOf))],
    };
  });
}

function taskIdOf({ id }: Ticket): string {
  return NAME.test(id) ? id : slugOf(id);
}
