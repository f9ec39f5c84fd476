import { spawnSync } from 'node:child_process';
import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { hasCode, HooklineError, LIMITS, messageOf } from '#contracts';
import type { Range } from '#contracts';
import { connect } from '#sdk';
import { Workspace } from '#workspace';
import { backtestReport, traceTree, whyReport } from '../output/history.js';
import { outputOf, wholeNumber } from './command.js';
import { withRange } from './range.js';

export function addHistoryCommands(program: Command): void {
  program
    .command('why <event>')
    .description('say why each hook ran for an event, or did not; takes its id or position')
    .action(async (event: string, _flags: object, command: Command) => {
      const why = await connect().history.why(event);
      outputOf(command).result(why, () => whyReport(why));
    });

  program
    .command('trace <target>')
    .description('show what led to an event, execution, session, task or commit, and all that followed')
    .action(async (target: string, _flags: object, command: Command) => {
      const { history } = connect();
      const trace = await history.trace(target).catch((error: unknown) => {
        const behind = hasCode(error, 'not-found') ? traceTargetOfCommit(target) : undefined;
        if (behind === undefined) throw error;
        return history.trace(behind);
      });
      outputOf(command).result(trace, () => traceTree(trace));
    });

  withRange(program.command('backtest <file>'))
    .description('try an edited hooks file on the history, with no effect')
    .option(
      '--limit <n>',
      'how many differences to show (default: 20); all are counted',
      wholeNumber(0, LIMITS.pageItems),
    )
    .option('--exit-code', 'exit 1 if there is a difference')
    .action(
      async (path: string, { exitCode, ...range }: Range & { exitCode?: boolean }, command: Command) => {
        const file = relative(Workspace.around(process.cwd()).root, resolve(path));
        const result = await connect().history.backtest({ ...range, file, content: await textOf(path) });
        outputOf(command).result(result, () => backtestReport(result));
        if (exitCode && result.gained + result.lost + result.changed > 0) process.exitCode = 1;
      },
    );
}

function traceTargetOfCommit(revision: string): string | undefined {
  const format = '--format=%H %(trailers:key=Hookline-Cause,valueonly)';
  const git = spawnSync(
    'git',
    ['log', '-1', '--no-show-signature', format, '--end-of-options', revision, '--'],
    { encoding: 'utf8' },
  );
  return git.status === 0
    ? (/execution\/([\w-]+)/.exec(git.stdout)?.[1] ?? git.stdout.split(' ')[0])
    : undefined;
}

async function textOf(path: string): Promise<string> {
  const { decode, readBytes } = await import('#hooks');
  try {
    return decode(await readBytes(process.cwd(), path));
  } catch (error) {
    throw new HooklineError('invalid-request', `${path}: ${messageOf(error)}`);
  }
}
