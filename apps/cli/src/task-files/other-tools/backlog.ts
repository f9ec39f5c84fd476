import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { LIMITS } from '#contracts';
import { splitFrontMatter } from '#hooks';
import { remark, words } from '../fields.js';
import { readText } from '../read-text.js';
import type { Warn } from '../task-list/items.js';
import type { TaskList } from '../task-list/task-list.js';
import { priorityOf, statusOf, tasksOfTickets } from './tickets.js';
import type { Ticket } from './tickets.js';

/** As in `task-018.8 - Add-the-form.md`. A project may choose another prefix; three are not for tasks. */
const FILE_NAME = /^(?!doc-|decision-|m-)(\p{L}+-\d+(?:\.\d+)*) - (.*)\.md$/iu;
const byName = new Intl.Collator('en', { numeric: true }).compare;

const frontMatter = z
  .object({
    id: remark,
    title: remark,
    status: remark,
    priority: remark,
    parent_task_id: remark,
    dependencies: words.catch([]),
  })
  .catch({ dependencies: [] });
const settings = z
  .object({ project_name: remark, statuses: words, default_status: remark })
  .catch({ statuses: [] });

export function isBacklogFile(path: string): boolean {
  return FILE_NAME.test(basename(path));
}

/** The task files of Backlog.md's folder, relative to it. Drafts and archived tasks are not among them. */
export async function backlogFilesIn(folder: string): Promise<string[]> {
  const paths = await glob('{tasks,completed}/**/*.md', { cwd: folder, caseSensitiveMatch: false });
  return paths.some(isBacklogFile)
    ? paths.filter((path) => !/\/readme\.md$/i.test(path)).sort((a, b) => byName(basename(a), basename(b)))
    : [];
}

/** `shown` is the folder as messages and tasks name it. */
export async function readBacklog(
  folder: string,
  paths: string[],
  shown: string,
  warn: Warn,
): Promise<TaskList> {
  const [config] = await glob('config.y?(a)ml', { cwd: folder, absolute: true });
  const own = settings.parse(config && readYaml(await readText(config, LIMITS.definitionFileBytes)));
  // A project names its own columns, of which the first is for new tasks and the last for finished ones.
  const columns = new Map([
    [(own.default_status ?? own.statuses[0])?.toLowerCase(), 'todo'],
    [own.statuses.at(-1)?.toLowerCase(), 'done'],
  ]);

  const tickets: Ticket[] = [];
  for (const path of paths) {
    const file = join(shown, path);
    const { yaml = '', body } = splitFrontMatter(
      await readText(join(folder, path), LIMITS.definitionFileBytes),
    );
    const { status = '', ...fields } = frontMatter.parse(readYaml(yaml));
    const [, named, slug = ''] = FILE_NAME.exec(basename(path)) ?? [];
    const id = fields.id ?? named;
    if (id === undefined) {
      warn(1, 'left out, as neither its name nor its front matter gives an id', file);
      continue;
    }
    tickets.push({
      ...{ id, file, line: 1 },
      title: fields.title ?? slug.replaceAll('-', ' '),
      body: body.replace(/^<!-- .* -->\n?/gm, '').trim(),
      status: /^completed\//i.test(path)
        ? 'done'
        : (statusOf(status) ?? columns.get(status.toLowerCase()) ?? status),
      priority: priorityOf(fields.priority),
      dependencies: fields.dependencies,
      parent: fields.parent_task_id ?? /^(.+)\.\d+$/.exec(id)?.[1],
    });
  }

  const ids = new Map(tickets.map(({ id }) => [numberOf(id), id] as const).reverse());
  const idOf = (written: string): string => ids.get(numberOf(written)) ?? written;
  const parents = new Set(tickets.map(({ parent }) => parent && idOf(parent)));
  const linked = tickets.map((ticket) => ({
    ...ticket,
    dependencies: ticket.dependencies.map(idOf),
    parent: ticket.parent && idOf(ticket.parent),
    isGroup: parents.has(ticket.id),
  }));
  return { name: 'backlog', title: own.project_name, tasks: tasksOfTickets(linked, warn) };
}

/** Backlog.md writes values that YAML forbids, such as a bare `@name`, so a fault costs only its own field. */
function readYaml(text: string): unknown {
  return parseDocument(text, { schema: 'failsafe', logLevel: 'silent' }).toJS();
}

/** `TASK-7`, `task-007` and `7` are one task. */
function numberOf(id: string): string {
  return id.replace(/^\p{L}+-/u, '').replace(/\b0+(?=\d)/g, '');
}
