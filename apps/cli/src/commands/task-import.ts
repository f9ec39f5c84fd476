import type { Command } from 'commander';
import { connectAsUser, outputOf } from './command.js';

export function addImportCommand(task: Command): void {
  task
    .command('import <dir>')
    .description('add the tasks and chains of a docs/tasks tree that are new, firing no hooks')
    .option('--dry-run', 'only show what the files hold; needs no server')
    .action(async (folder: string, { dryRun }: { dryRun?: boolean }, command: Command) => {
      const { importTasks } = await import('../task-files/import.js');
      await importTasks(folder, dryRun ? undefined : connectAsUser(), outputOf(command));
    });
}
