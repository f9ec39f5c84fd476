import { once } from 'node:events';
import { cp, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { glob } from 'tinyglobby';
import { HooklineError } from '#contracts';
import type { Execution, Status, Task } from '#contracts';
import { BIN_DIR, PACKAGE_DIR } from '#workspace';
import { indented } from '../output/layout.js';
import { paint } from '../output/output.js';
import type { Output } from '../output/output.js';

const BIN = join(BIN_DIR, 'hookline');
const TASK = '001-greeting';
const PATIENCE_MS = 60_000;

/** The demo types the same commands that a person would, against a real `hookline up`. */
class Terminal {
  readonly options: { cwd: string; env: NodeJS.ProcessEnv; extendEnv: false };

  constructor(
    scratch: string,
    readonly repository: string,
    private readonly output: Output,
  ) {
    // Its own home keeps the trust record and token out of the user's; their settings would point it elsewhere.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(HOOKLINE|GIT)_/.test(name));
    const env = { ...Object.fromEntries(inherited), HOME: scratch, XDG_CONFIG_HOME: join(scratch, 'config') };
    this.options = { cwd: repository, env, extendEnv: false };
  }

  say(text: string): void {
    this.output.text(`\n${paint.bold(text)}`);
  }

  async show(program: 'hookline' | 'git', ...args: string[]): Promise<void> {
    this.output.text(
      paint.cyan(`$ ${program} ${args.map((arg) => (/[ *]/.test(arg) ? `'${arg}'` : arg)).join(' ')}`),
    );
    const stdout = this.output.json ? 'ignore' : 'inherit';
    await (program === 'git'
      ? execa(program, args, { ...this.options, stdout })
      : execa(process.execPath, [BIN, ...args], { ...this.options, stdout }));
  }

  async read<Answer>(...args: string[]): Promise<Answer> {
    return JSON.parse(
      (await execa(process.execPath, [BIN, ...args, '--json'], this.options)).stdout,
    ) as Answer;
  }
}

export async function runDemo(output: Output, keep: boolean): Promise<void> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'hookline-demo-')));
  const terminal = new Terminal(scratch, join(scratch, 'repository'), output);
  try {
    await createRepository(terminal);
    output.text(
      'This is the real engine, in a temporary git repository. The two agents are small scripts, not models.',
    );
    terminal.say('The hooks, in .hookline/hooks.yaml');
    output.text(
      indented((await readFile(join(terminal.repository, '.hookline/hooks.yaml'), 'utf8')).trimEnd()),
    );
    await whileServing(terminal, () => workTheTask(terminal, output));
  } finally {
    if (keep)
      output.note(
        `\nThe repository is kept in ${terminal.repository}; "hookline up --trust" there opens its history.`,
      );
    else await rm(scratch, { recursive: true, force: true });
  }
}

async function createRepository({ repository, options }: Terminal): Promise<void> {
  await cp(join(PACKAGE_DIR, 'examples/demo'), repository, { recursive: true });
  const git = execa(options);
  await git`git init --quiet`;
  await git`git config user.name demo`;
  await git`git config user.email demo@example.com`;
  await git`git add --all`;
  await git`git commit --quiet --message ${'Describe the first task'}`;
}

async function whileServing(terminal: Terminal, work: () => Promise<void>): Promise<void> {
  terminal.say('Start Hookline, with its embedded store and bus');
  const server = execa(process.execPath, [BIN, 'up', '--trust', '--port', '0'], {
    ...terminal.options,
    reject: false,
  });
  const failure = await Promise.race([once(server.stdout, 'data').then(() => undefined), server]);
  if (failure) throw new HooklineError('internal', `the demo's server did not start: ${failure.message}`);
  try {
    await work();
  } finally {
    server.kill();
    await server;
  }
}

async function workTheTask(terminal: Terminal, output: Output): Promise<void> {
  await terminal.show('hookline', 'hooks', 'list');
  terminal.say('Add a task and start it. From there on, hooks and agents do the rest');
  await terminal.show(
    'hookline',
    'task',
    'add',
    TASK,
    '--chain',
    'CHAIN-001',
    '--file',
    `docs/tasks/todo/${TASK}.md`,
  );
  await terminal.show('hookline', 'task', 'start', TASK, '--wait');

  const deadline = Date.now() + PATIENCE_MS;
  const isBusy = async (): Promise<boolean> => {
    const { status } = await terminal.read<Task>('task', 'show', TASK);
    return (
      status !== 'done' ||
      (await terminal.read<Status>('status')).queues.some(({ running, waiting }) => running + waiting > 0)
    );
  };
  while ((await isBusy()) && Date.now() < deadline) await sleep(200);

  terminal.say('The reviewer rejected the first try and approved the second');
  await terminal.show('hookline', 'events', '--type', 'task:*');
  await terminal.show('hookline', 'sessions', 'list');
  terminal.say('The orchestrator was kept informed');
  await terminal.show('hookline', 'messages', 'list', 'orchestrator');
  terminal.say("The task's file followed it, and the work was committed");
  await terminal.show('git', '--no-pager', 'log', '--name-status', '--format=%s');
  terminal.say('Every run of every hook is in the history');
  await terminal.show('hookline', 'executions', 'list');

  const task = await terminal.read<Task>('task', 'show', TASK);
  const executions = await terminal.read<Execution[]>('executions', 'list');
  if (task.status !== 'done' || executions.some(({ status }) => status !== 'succeeded')) {
    throw new HooklineError(
      'internal',
      `the demo did not reach its end: the task is ${task.status}; run it with --keep to look into it`,
    );
  }
  const files = await glob('docs/**', { cwd: terminal.repository });
  output.result(
    { task, files, executions },
    () => '\nTo try it on a repository of your own: hookline init, then hookline up.',
  );
}
