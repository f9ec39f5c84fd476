import { once } from 'node:events';
import { cp, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { glob } from 'tinyglobby';
import { HooklineError } from '#contracts';
import type { Execution, Status, Task, WorkflowDetail } from '#contracts';
import { PACKAGE_DIR } from '#workspace';
import { indented } from '../output/layout.js';
import type { Output } from '../output/output.js';
import { BIN, Terminal } from './terminal.js';

const WORKFLOW = 'WF-1';
const MAX_WAIT_MS = 120_000;

export async function runDemo(output: Output, keep: boolean): Promise<void> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'hookline-demo-')));
  const terminal = new Terminal(scratch, join(scratch, 'repository'), output);
  try {
    await createRepository(terminal);
    output.text(
      'This is the real engine, in a temporary git repository. Its agents are small scripts, not models.',
    );
    for (const file of ['.hookline/workflows/feature.yaml', '.hookline/hooks.yaml']) {
      terminal.say(file);
      output.text(indented((await readFile(join(terminal.repository, file), 'utf8')).trimEnd()));
    }
    await whileServing(terminal, async () => {
      await workTheLine(terminal, output);
      if (output.isLive && process.stdin.isTTY) await offerDashboard(terminal, output);
    });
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
  await git`git commit --quiet --message ${'Describe the tasks'}`;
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

async function workTheLine(terminal: Terminal, output: Output): Promise<void> {
  terminal.say('Start a workflow. Hooks and agents take it as far as the gate that needs a person');
  await terminal.show(
    'hookline',
    'workflow',
    'start',
    'feature',
    '--request',
    'v1',
    '--input',
    'Teach it manners',
  );
  await untilItRests(terminal);
  await terminal.show('hookline', 'workflow', 'show', WORKFLOW);
  terminal.say('The chain drove itself, and the reviewer rejected one try');
  await terminal.show('hookline', 'events', '--type', 'task:*');
  await terminal.show('hookline', 'sessions', 'list');
  terminal.say('The orchestrator was kept informed, and control was asked');
  await terminal.show('hookline', 'messages', 'list', 'orchestrator');
  await terminal.show('hookline', 'messages', 'list', 'control');
  terminal.say('Approve it');
  await terminal.show('hookline', 'workflow', 'approve', WORKFLOW, '--wait');
  terminal.say("Each task's file followed it, and the work was committed and tagged");
  await terminal.show('git', '--no-pager', 'log', '--name-status', '--format=%s%d');
  terminal.say('Every run of every hook is in the history');
  await terminal.show('hookline', 'executions', 'list');

  const workflow = await terminal.read<WorkflowDetail>('workflow', 'show', WORKFLOW);
  const tasks = await terminal.read<Task[]>('task', 'list');
  const executions = await terminal.read<Execution[]>('executions', 'list');
  if (workflow.status !== 'completed' || executions.some(({ status }) => status !== 'succeeded')) {
    throw new HooklineError('internal', 'the demo did not reach its end; run it with --keep to look into it');
  }
  const files = await glob('docs/**', { cwd: terminal.repository });
  output.result(
    { workflow, tasks, files, executions },
    () => '\nTo try it on a repository of your own: hookline init, then hookline up.',
  );
}

async function offerDashboard(terminal: Terminal, output: Output): Promise<void> {
  terminal.say('All of this is in the dashboard, for as long as the demo runs');
  await terminal.show('hookline', 'dashboard');
  output.text('Press Enter to end the demo.');
  // Ctrl-C and Ctrl-D also end the wait, so that the temporary repository is always removed.
  const keys = createInterface({ input: process.stdin, output: process.stdout });
  await Promise.race(['line', 'SIGINT', 'close'].map((ending) => once(keys, ending)));
  keys.close();
}

async function untilItRests(terminal: Terminal): Promise<void> {
  for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline;) {
    await sleep(1000);
    const { waitingForPerson, queues } = await terminal.read<Status>('status');
    if (waitingForPerson.length > 0 && queues.every(({ running, waiting }) => running + waiting === 0))
      return;
  }
}
