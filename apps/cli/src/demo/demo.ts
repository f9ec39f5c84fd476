import { once } from 'node:events';
import { cp, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { Report } from '#attention/api';
import { HooklineError } from '#contracts';
import { isSandboxOffHere, sandboxProblem } from '#sandbox/host';
import { PACKAGE_DIR } from '#workspace';
import { indented } from '../output/layout.js';
import { paint } from '../output/output.js';
import type { Output } from '../output/output.js';
import { Progress } from './progress.js';
import { BIN, Terminal } from './terminal.js';

const PLAN = 'shop/tasks.md';
const TASKS = 6;
const ASKING_TASK = 'shop/T004';
const HELD_TASK = 'shop/T006';

export async function runDemo(output: Output, keep: boolean): Promise<void> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'hookline-demo-')));
  const terminal = new Terminal(scratch, join(scratch, 'repository'), output);
  try {
    await createRepository(terminal);
    output.text(
      'This is the real engine, in a temporary git repository. Its agents are small scripts, not models.',
    );
    if (isSandboxOffHere() || (await sandboxProblem())) {
      terminal.options.env.HOOKLINE_SANDBOX = 'off';
      output.text('There is no sandbox here, so they run without one. Real agents would wait for it.');
    }
    await whileServing(terminal, async () => {
      await runNight(terminal, output);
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
  await git`git init --quiet --initial-branch=main`;
  await git`git config user.name demo`;
  await git`git config user.email demo@example.com`;
  await git`git add --all`;
  await git`git commit --quiet --message ${'Start the shop'}`;
}

async function whileServing(terminal: Terminal, work: () => Promise<void>): Promise<void> {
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

async function runNight(terminal: Terminal, output: Output): Promise<void> {
  terminal.say('In the evening, hand it a plan');
  output.text(indented((await readFile(join(terminal.repository, PLAN), 'utf8')).trimEnd()));
  await terminal.show('hookline', 'task', 'import', PLAN);

  const progress = new Progress(terminal, output);
  try {
    terminal.say('The night');
    await progress.until(
      () => progress.count('task:landed') === TASKS - 2 && progress.count('attention:raised') === 2,
    );
    terminal.say('In the morning, two things need you');
    await terminal.show('hookline', 'attention');
    await terminal.show('hookline', 'answer', ASKING_TASK, 'euros');
    await terminal.show(
      'hookline',
      'task',
      'reject',
      HELD_TASK,
      '--reason',
      'Mend the test; do not skip it.',
    );
    await progress.until(() => progress.count('task:completed') === TASKS);
  } finally {
    await progress.stop();
  }

  terminal.say('The report');
  await terminal.show('hookline', 'report');
  terminal.say('And main is green');
  await terminal.show('git', '--no-pager', 'log', '--oneline', '--first-parent', 'main');
  await terminal.show('node', 'test.mjs');

  const report = await terminal.read<Report>('report');
  const hadTrouble = ['task:rejected', 'session:parked'].every((type) => progress.count(type) > 0);
  if (report.landed.length !== TASKS || report.needsYou.length > 0 || !hadTrouble)
    throw new HooklineError('internal', 'the demo did not go as planned; run it with --keep to look into it');
  const [tasks, executions] = output.json
    ? await Promise.all([terminal.read('task', 'list'), terminal.read('executions', 'list')])
    : [];
  output.result(
    { report, tasks, executions },
    () =>
      `${paint.green('The tests pass.')}\n\nTo try it on a repository of your own, start with "hookline init".`,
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
