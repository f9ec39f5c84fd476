import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { parseTaskName, TASK_STATUSES, TASK_VERBS, taskSubject } from '#contracts';
import type { JsonObject, TaskVerb } from '#contracts';
import { connect } from '#sdk';
import { counted } from '#sdk/wording';
import type { LineComment, Task } from '#tasks/api';
import { status } from '../output/layout.js';
import { nameOf, taskDetail, taskTable } from '../output/task.js';
import type { readOneTask } from '../task-files/one-task.js';
import { connectAsUser, jsonObject, outputOf, printAll, wholeNumber } from './command.js';
import { addDiffCommand } from './task-diff.js';
import { addImportCommand } from './task-import.js';
import { addRevertCommand } from './task-revert.js';
import { addTakeCommand, withLocalFolder } from './task-take.js';
import { waitForGuards } from './wait-for-guards.js';
import { printOutcome, waitOption } from './wait.js';

const TRANSITIONS: Record<Exclude<TaskVerb, 'take'>, string> = {
  ready: 'take a task out of the backlog',
  start: 'begin work on a task',
  submit: 'hand a task in for review',
  approve: 'accept a submitted task, which lands or completes it',
  reject: 'send a submitted task back to in-progress',
  block: 'mark an unfinished task as blocked',
  unblock: 'restore the status that a blocked task had',
  reopen: 'return a done or reverted task to in-progress',
  cancel: 'give up an unfinished task, and stop its agents',
  retry: 'have a stuck, blocked, cancelled or reverted task tried again',
  release: 'give a task that you took back to its agent, which is told the reason',
};

const TRANSITION_OPTIONS: Partial<Record<TaskVerb, Option[]>> = {
  submit: [
    new Option(
      '--message <text>',
      "the commit's message (default: that of the task's first commit, or its title)",
    ),
    new Option('--no-changes', 'the task is meant to change no file'),
  ],
  approve: [
    new Option('--commit <sha>', 'the commit that was reviewed; refuse if another has been submitted since'),
  ],
  reject: [
    new Option('--comment <file:line:text>', 'a remark on a line; repeat it for several').argParser(
      moreComments,
    ),
  ],
};

interface TaskFlags {
  title?: string;
  body?: string;
  file?: string;
  metadata?: JsonObject;
  dependsOn?: string[];
  parallel?: boolean;
  priority?: number;
  testsFirst?: boolean;
  wait?: boolean;
}

interface TransitionFlags {
  reason?: string;
  commit?: string;
  changes?: boolean;
  message?: string;
  comment?: LineComment[];
  wait?: boolean;
}

export function addTaskCommands(program: Command): void {
  const task = program.command('task').description('add tasks, and move them through their lifecycle');

  withTaskOptions(task.command('add <id>'))
    .description("add a task; CHAIN/id puts it in that chain, and 'A title' makes an id from its words")
    .option('--chain <id>', 'its chain, which is created if it is new')
    .option('--backlog', 'start in the backlog instead of todo')
    .action(
      async (name: string, flags: TaskFlags & { chain?: string; backlog?: boolean }, command: Command) => {
        const isTitle = flags.title === undefined && /\S\s+\S/.test(name);
        const { taskId: id, chainId } =
          flags.chain === undefined && !isTitle
            ? parseTaskName(name)
            : { taskId: name, chainId: flags.chain };
        const read = await readFile(flags, taskSubject(id, chainId), command);
        const added = await connectAsUser().tasks.add({
          ...read,
          ...fieldsOf(flags, read),
          ...(isTitle ? { title: name.trim() } : { id }),
          chainId,
          metadata: { ...read?.metadata, ...flags.metadata },
          status: flags.backlog ? 'backlog' : 'todo',
        });
        const inNewChain = added.events.some(({ type }) => type === 'chain:created')
          ? ', in a new chain'
          : '';
        await printOutcome(
          outputOf(command),
          added,
          `Added task ${nameOf(added)} (${status(added.status)})${inNewChain}.`,
          added.events,
          flags.wait,
        );
      },
    );

  withTaskOptions(task.command('edit <id>'))
    .option('--no-tests-first', "its tests must pass, as any other task's")
    .description("change a task's text, priority or dependencies")
    .action(async (name: string, flags: TaskFlags, command: Command) => {
      const fields = { ...fieldsOf(flags, await readFile(flags, name, command)), metadata: flags.metadata };
      if (Object.values(fields).every((value) => value === undefined))
        command.error('error: say what to change, such as --title or --depends-on');
      const edited = await connectAsUser().tasks.edit(name, fields);
      const isTold =
        ['in-progress', 'in-review'].includes(edited.status) && (fields.title ?? fields.body) !== undefined;
      const delivery = isTold
        ? ` An agent at work on it is told; "hookline messages list task:${nameOf(edited)}" shows whether it has been.`
        : '';
      const headline = `Task ${nameOf(edited)} is ${edited.events.length > 0 ? `edited.${delivery}` : 'unchanged.'}`;
      await printOutcome(outputOf(command), edited, headline, edited.events, flags.wait);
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
      const found = withLocalFolder(await connect().tasks.get(id));
      outputOf(command).result(found, () => taskDetail(found));
    });

  addDiffCommand(task);

  addRevertCommand(task);
  addTakeCommand(task);

  for (const verb of TASK_VERBS.filter((each) => each !== 'take')) {
    const transition = task.command(`${verb} <id>`);
    for (const option of TRANSITION_OPTIONS[verb] ?? []) transition.addOption(option);
    transition
      .description(TRANSITIONS[verb])
      .option(
        '--reason <text>',
        `${verb === 'submit' ? 'a summary of the work' : 'why'}; hooks see it as {{reason}}`,
      )
      .addOption(waitOption())
      .action(async (id: string, flags: TransitionFlags, command: Command) => {
        const { reason, commit, changes, message, comment: comments, wait } = flags;
        const noChanges = changes === false || undefined;
        const output = outputOf(command);
        const moved = await waitForGuards(
          output,
          ({ tasks }, once) =>
            tasks.transition(id, verb, reason, { ...once, commit, noChanges, message, comments }),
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
        await printOutcome(output, moved, headline, moved.events, wait);
      });
  }
}

function withTaskOptions(command: Command): Command {
  return command
    .option('--title <text>', "its title (default: the file's first heading, else the id)")
    .option('--body <text>', 'what is to be done')
    .addOption(new Option('--file <path>', 'read the task from a Markdown file').conflicts('body'))
    .option('--metadata <json>', 'values for templates, as task.metadata', jsonObject)
    .option(
      '--depends-on <task>',
      'a task that must be done first, in any chain; repeat it for several',
      moreNames,
    )
    .addOption(
      new Option('--parallel', 'depend on no task, not even the one before it').conflicts('dependsOn'),
    )
    .option('--tests-first', 'its tests may fail until later tasks of its chain pass them')
    .option('--priority <n>', 'higher starts first (default: 0)', wholeNumber(-1e6, 1e6))
    .addOption(waitOption());
}

function moreNames(value: string, earlier?: string[]): string[] {
  return [...(earlier ?? []), ...value.split(/[\s,]+/).filter(Boolean)];
}

function moreComments(value: string, earlier: LineComment[] = []): LineComment[] {
  const [, file, line, text] = /^\s*(.+?):([1-9]\d{0,8}):\s*(\S[^]*)$/.exec(value) ?? [];
  if (file === undefined || text === undefined)
    throw new InvalidArgumentError('Write it as FILE:LINE:TEXT, such as "src/cart.js:42:Round this down".');
  return [...earlier, { file, line: Number(line), text }];
}

type FileFields = Awaited<ReturnType<typeof readOneTask>>;

async function readFile(
  { file }: TaskFlags,
  subject: string,
  command: Command,
): Promise<FileFields | undefined> {
  if (file === undefined) return undefined;
  return (await import('../task-files/one-task.js')).readOneTask(file, subject, outputOf(command));
}

function fieldsOf(
  flags: TaskFlags,
  read?: FileFields,
): Partial<Pick<Task, 'title' | 'body' | 'dependsOn' | 'priority' | 'testsFirst'>> {
  const { title = read?.title, body = read?.body, dependsOn, parallel, priority, testsFirst } = flags;
  return { title, body, dependsOn: parallel ? [] : dependsOn, priority, testsFirst };
}
