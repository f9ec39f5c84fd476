import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import { connectAsUser, outputOf } from './command.js';
import { withServer } from './with-server.js';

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
            {
              path,
              chain,
              withServer: dryRun ? undefined : (work) => withServer(work, { writes: true, output }),
            },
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
