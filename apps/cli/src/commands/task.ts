import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import {
  HooklineError,
  ifMissing,
  KIB,
  LIMITS,
  parseTaskName,
  TASK_STATUSES,
  TASK_VERBS,
  taskSubject,
} from '#contracts';
import type { JsonObject, Task, TaskVerb } from '#contracts';
import { connect } from '#sdk';
import { Workspace } from '#workspace';
import { brief, compact, details, status, table, when } from '../output/layout.js';
import { plain } from '../output/output.js';
import { connectAsUser, jsonObject, outputOf, printAll } from './command.js';
import { report, waitOption } from './wait.js';

const TRANSITIONS: Record<TaskVerb, string> = {
  ready: 'take a task out of the backlog',
  start: 'begin work on a task',
  submit: 'hand a task in for review',
  approve: 'accept a submitted task, which completes it',
  reject: 'send a submitted task back to in-progress',
  block: 'mark an unfinished task as blocked',
  unblock: 'restore the status that a blocked task had',
  reopen: 'return a done task to in-progress',
};

interface AddFlags {
  chain?: string;
  title?: string;
  body?: string;
  file?: string;
  metadata?: JsonObject;
  backlog?: boolean;
  wait?: boolean;
}

export function addTaskCommands(program: Command): void {
  const task = program.command('task').description('add tasks, and move them through their lifecycle');

  task
    .command('add <id>')
    .description('add a task; CHAIN/id puts it in that chain')
    .option('--chain <id>', 'its chain, which is created if it is new')
    .option('--title <text>', "its title (default: the file's first heading, else the id)")
    .option('--body <text>', 'what is to be done')
    .addOption(new Option('--file <path>', 'read the body from a file').conflicts('body'))
    .option('--metadata <json>', 'values for templates, as task.metadata', jsonObject)
    .option('--backlog', 'start in the backlog instead of todo')
    .addOption(waitOption())
    .action(async (name: string, flags: AddFlags, command: Command) => {
      const { taskId: id, chainId } =
        flags.chain === undefined ? parseTaskName(name) : { taskId: name, chainId: flags.chain };
      const { title, body, file } = flags.file === undefined ? flags : await readTaskFile(flags.file);
      const request = { id, chainId, title: flags.title ?? title, body, file, metadata: flags.metadata };
      const added = await connectAsUser().tasks.add({
        ...request,
        status: flags.backlog ? 'backlog' : 'todo',
      });
      const inNewChain = added.events.some(({ type }) => type === 'chain:created') ? ', in a new chain' : '';
      await report(
        outputOf(command),
        added,
        `Added task ${nameOf(added)} (${status(added.status)})${inNewChain}.`,
        added.events,
        flags.wait,
      );
    });

  task
    .command('list')
    .description('list tasks')
    .option('--chain <id>', 'only those of one chain')
    .addOption(new Option('--status <status>', 'only those in one status').choices(TASK_STATUSES))
    .action((filter: { chain?: string; status?: string }, command: Command) => {
      const { tasks } = connect();
      return printAll(outputOf(command), {
        list: (page) => tasks.list({ ...filter, ...page }),
        describe: taskTable,
        empty: 'No tasks. Add one with "hookline task add ID".',
      });
    });

  task
    .command('show <id>')
    .description('show a task')
    .action(async (id: string, _flags: object, command: Command) => {
      const found = await connect().tasks.get(id);
      outputOf(command).result(found, () => taskDetail(found));
    });

  for (const verb of TASK_VERBS) {
    task
      .command(`${verb} <id>`)
      .description(TRANSITIONS[verb])
      .option('--reason <text>', 'why; hooks see it as {{reason}}')
      .addOption(waitOption())
      .action(async (id: string, { reason, wait }: { reason?: string; wait?: boolean }, command: Command) => {
        const moved = await connectAsUser().tasks.transition(id, verb, reason);
        const headline =
          moved.id === undefined
            ? 'No task is left in that chain.'
            : `Task ${taskSubject(moved.id, moved.chainId)} is ${status(moved.status ?? '')}.`;
        await report(outputOf(command), moved, headline, moved.events, wait);
      });
  }
}

async function readTaskFile(path: string): Promise<{ title?: string; body: string; file: string }> {
  const refuse = (cause: string): HooklineError => new HooklineError('invalid-request', `${path} ${cause}`);
  const stats = await stat(path).catch(ifMissing);
  if (!stats || stats.isDirectory()) throw refuse('is not a file');
  if (stats.size > LIMITS.eventBytes)
    throw refuse(`is over the limit of ${LIMITS.eventBytes / KIB} KiB for a task`);
  const bytes = await readFile(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw refuse('is not UTF-8 text; save it as UTF-8');

  const body = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  const title = brief(/^# +(?:Task: *)?(.+)$/im.exec(body)?.[1], 500) || undefined;
  return { title, body, file: relative(Workspace.around(process.cwd()).root, resolve(path)) };
}

function nameOf({ id, chainId }: Task): string {
  return taskSubject(id, chainId);
}

export function taskTable(tasks: Task[]): string {
  return table(tasks, {
    TASK: nameOf,
    STATUS: (task) => status(task.status),
    UPDATED: ({ updatedAt }) => when(updatedAt),
    TITLE: ({ id, title }) => (title === id ? undefined : brief(title)),
  });
}

function taskDetail(task: Task): string {
  const head = details({
    task: nameOf(task),
    title: task.title,
    status: status(task.status),
    reason: task.reason && plain(task.reason),
    file: task.file,
    metadata: compact(task.metadata),
    created: when(task.createdAt),
    updated: when(task.updatedAt),
  });
  return `${head}\n\n${plain(task.body)}`.trimEnd();
}
