import type { Command } from 'commander';
import { hasCode, HooklineError } from '#contracts';
import type { Hookline } from '#sdk';
import { setting } from '#workspace';
import type { Output } from '../output/output.js';
import { connectAsUser, outputOf } from './command.js';

export function addImportCommand(task: Command): void {
  task
    .command('import <path>')
    .description('make a chain of a spec-kit or Kiro tasks.md, or add what is new in a docs/tasks tree')
    .option('--chain <id>', "the chain of a tasks.md (default: its folder's name)")
    .option('--dry-run', 'only show what the files hold; needs no server')
    .action(
      async (given: string, { chain, dryRun }: { chain?: string; dryRun?: boolean }, command: Command) => {
        const output = outputOf(command);
        const { findTaskList } = await import('../task-files/task-list/list-file.js');
        const path = await findTaskList(given);
        if (path !== undefined) {
          const { importTaskList } = await import('../task-files/task-list/import-list.js');
          return importTaskList(
            { path, chain, withServer: dryRun ? undefined : (work) => withServer(work, output) },
            output,
          );
        }
        if (chain !== undefined)
          throw new HooklineError(
            'invalid-request',
            `--chain is for a tasks.md, and ${given} is read as a tree of tasks`,
          );
        const { importTasks } = await import('../task-files/import.js');
        await importTasks(given, dryRun ? undefined : connectAsUser(), output);
      },
    );
}

/** Gives `work` the running server, or with none a temporary one that only stores tasks. */
async function withServer<Result>(
  work: (hookline: Hookline) => Promise<Result>,
  output: Output,
): Promise<Result> {
  let hookline: Hookline;
  try {
    hookline = connectAsUser();
    // A server that was killed leaves its address behind.
    await hookline.chains.list({ limit: 1 });
  } catch (error) {
    if (!hasCode(error, 'unavailable') || setting('URL') !== undefined || setting('CAUSE') !== undefined)
      throw error;
    const result = await (await import('../server/task-server.js')).withTaskServer(work, error);
    output.note('No server is running. The tasks are stored, and wait for "hookline up".');
    return result;
  }
  return work(hookline);
}
