import { Option } from 'commander';
import type { Command } from 'commander';
import { parseTaskName, TASK_STATUSES, TASK_VERBS, taskSubject } from '#contracts';
import type { JsonObject, Task, TaskDetail, TaskVerb } from '#contracts';
import { connect } from '#sdk';
import { brief, compact, counted, details, status, table, when } from '../output/layout.js';
import { plain } from '../output/output.js';
import { connectAsUser, jsonObject, outputOf, printAll } from './command.js';
import { addImportCommand } from './task-import.js';
import { waitForGuards } from './wait-for-guards.js';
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
    .addOption(
      new Option('--file <path>', 'read the body, metadata and hooks from a Markdown file').conflicts('body'),
    )
    .option('--metadata <json>', 'values for templates, as task.metadata', jsonObject)
    .option('--backlog', 'start in the backlog instead of todo')
    .addOption(waitOption())
    .action(async (name: string, flags: AddFlags, command: Command) => {
      const { taskId: id, chainId } =
        flags.chain === undefined ? parseTaskName(name) : { taskId: name, chainId: flags.chain };
      const read =
        flags.file === undefined
          ? undefined
          : await (
              await import('../task-files/one-task.js')
            ).readOneTask(flags.file, taskSubject(id, chainId), outputOf(command));
      const added = await connectAsUser().tasks.add({
        ...read,
        id,
        chainId,
        title: flags.title ?? read?.title,
        body: flags.body ?? read?.body,
        metadata: { ...read?.metadata, ...flags.metadata },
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

  addImportCommand(task);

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
        empty:
          (filter.chain ?? filter.status) === undefined
            ? 'No tasks. Add one with "hookline task add ID".'
            : 'No task matches. "hookline chain list" shows the chains, and "hookline task list" every task.',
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
        const output = outputOf(command);
        const moved = await waitForGuards(
          output,
          ({ tasks }, once) => tasks.transition(id, verb, reason, once),
          ({ tasks }) => tasks.get(id),
        );
        const limit =
          verb === 'reject' && moved.status === 'blocked'
            ? `, after ${counted(moved.rejections ?? 0, 'rejection')}`
            : '';
        const headline =
          moved.id === undefined
            ? 'No task is left in that chain.'
            : `Task ${taskSubject(moved.id, moved.chainId)} is ${status(moved.status ?? '')}${limit}.`;
        await report(output, moved, headline, moved.events, wait);
      });
  }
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

/** The lines that a task's page and a chain's share. */
export function detailLines({
  hooks,
  guarding,
}: Pick<TaskDetail, 'hooks' | 'guarding'>): Record<string, string | undefined> {
  const points = Object.entries(hooks).map(
    ([point, actions]) => `${point}: ${actions.map(({ type }) => type as string).join(', ')}`,
  );
  return {
    hooks: points.join('\n'),
    waiting: guarding && `a request to ${guarding.verb} is with its guards`,
  };
}

function taskDetail(task: TaskDetail): string {
  const head = details({
    task: nameOf(task),
    title: task.title,
    status: status(task.status),
    reason: task.reason && plain(task.reason),
    rejections: task.rejections || undefined,
    ...detailLines(task),
    file: task.file,
    metadata: compact(task.metadata),
    created: when(task.createdAt),
    updated: when(task.updatedAt),
  });
  return `${head}\n\n${plain(task.body)}`.trimEnd();
}
