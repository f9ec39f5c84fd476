import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { TaskDetail } from '#attention/api';
import { isUnfinished, isVendor, runnerOf } from '#contracts';
import type { Vendor } from '#contracts';
import { connect } from '#sdk';
import { findServer, folderOf, isPending, isTrusted, WorktreeRecords } from '#workspace';
import type { Output } from '../output/output.js';
import { nameOf } from '../output/task.js';
import { outputOf } from './command.js';
import { waitForGuards } from './wait-for-guards.js';

const POLL_MS = 200;

const RESUME: Record<Vendor, (conversation: string) => string[]> = {
  claude: (id) => [`--resume=${id}`],
  codex: (id) => ['resume', id],
  copilot: (id) => [`--resume=${id}`],
  gemini: (id) => [`--resume=${id}`],
};

type Program = { argv: string[]; env?: Record<string, string> };

export function addTakeCommand(task: Command): void {
  task
    .command('take <id>')
    .description(
      "stop a task's agent, and go on with its conversation in its checkout, until you submit or release it",
    )
    .option('--reason <text>', 'why; hooks see it as {{reason}}')
    .option('--shell', 'open a shell there, and not the conversation')
    .option('--no-open', 'only print the folder, as it does with no terminal')
    .action(async (id: string, flags: { reason?: string; shell?: true; open: boolean }, command: Command) => {
      const output = outputOf(command);
      const taken = withLocalFolder(await take(id, flags.reason, output));
      const [subject, { folder }] = [nameOf(taken), taken];
      const conversation = await conversationOf(taken);
      const nextSteps = `"hookline task submit ${subject}" hands it in, and "hookline task release ${subject}" gives it back to its agent.`;
      output.result({ ...taken, resume: conversation?.argv }, () =>
        [
          `Task ${subject} is yours${folder === undefined ? '; it has no checkout of its own.' : `, in ${folder}`}`,
          nextSteps,
        ].join('\n'),
      );
      const isAtTerminal = process.stdin.isTTY && output.isLive;
      if (!flags.open || !isAtTerminal || folder === undefined || !existsSync(folder)) return;

      const shell = { argv: [process.env.SHELL || '/bin/sh'] };
      if (flags.shell || !conversation || !(await open(conversation, folder))) {
        output.note('This is a shell in that folder. "exit" leaves it.');
        await open(shell, folder);
      }
      if ((await connect().tasks.get(subject)).taken)
        output.note(`Task ${subject} is still yours. ${nextSteps}`);
    });
}

/** A task that is taken already is opened again. Its agent must be gone before a person edits its files. */
async function take(id: string, reason: string | undefined, output: Output): Promise<TaskDetail> {
  const { tasks } = connect();
  const before = await tasks.get(id);
  if (!before.taken)
    await waitForGuards(
      output,
      (hookline, once) => hookline.tasks.take(id, reason, once),
      (hookline) => hookline.tasks.get(id),
    );
  for (let polls = 0; ; polls++) {
    const task = await tasks.get(id);
    if (!task.taken || !task.sessions.some(({ status }) => isUnfinished(status))) return task;
    if (polls === 10) output.note('Waiting for its agent to stop.');
    await sleep(POLL_MS);
  }
}

/** The server hears of a checkout only when a run ends, but this machine may have its record. */
export function withLocalFolder(task: TaskDetail): TaskDetail {
  if (!task.waitingFor) return task;
  const { workspace } = findServer(process.cwd());
  const record = new WorktreeRecords(workspace).read(nameOf(task));
  return record && !isPending(record) ? { ...task, folder: folderOf(record, workspace) } : task;
}

/** The program comes from the user's own checkout, and never from the task's, although this may be run there. */
async function conversationOf({ sessions }: TaskDetail): Promise<Program | undefined> {
  const author = sessions.findLast(
    ({ role, output }) => role === sessions[0]?.role && output?.conversationId,
  );
  const id = author?.output?.conversationId;
  const { workspace } = findServer(process.cwd());
  if (!author || typeof id !== 'string' || id.startsWith('-') || !isTrusted(workspace)) return undefined;
  const [{ loadReadContext }, { Renderer }] = await Promise.all([
    import('../task-files/read-context.js'),
    import('#templates'),
  ]);
  const { config } = (await loadReadContext(workspace)).workspace;
  const runner = runnerOf(config, author.role, author.runner);
  if (!runner || !isVendor(runner.type)) return undefined;
  const secrets = Object.fromEntries(config.secrets.map((name) => [name, process.env[name]]));
  return {
    argv: [...runner.command, ...RESUME[runner.type](id)],
    env: new Renderer({ secrets }).texts(runner.env),
  };
}

/** Returns false if the program fails, as a CLI does whose conversation is gone. */
async function open({ argv: [program = '', ...args], env }: Program, cwd: string): Promise<boolean> {
  const { execa } = await import('execa');
  // Ctrl-C is for the program.
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  const { failed } = await execa(program, args, { cwd, env, stdio: 'inherit', reject: false });
  process.off('SIGINT', ignore);
  return !failed;
}
