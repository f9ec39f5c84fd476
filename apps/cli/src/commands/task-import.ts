import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import type { ListImport } from '../task-files/task-list/import-list.js';
import { outputOf } from './command.js';

export function addImportCommand(task: Command): void {
  task
    .command('import <path>')
    .description("make tasks of a task list, of another tool's plan, or of a docs/tasks tree")
    .option('--chain <id>', "the list's chain (default: named after its folder or its tool)")
    .option('--tag <name>', "the tag of Taskmaster's file (default: master)")
    .option('--dry-run', 'only show what the files hold; needs no server')
    .action(async (given: string, flags: Omit<ListImport, 'path'>, command: Command) => {
      const output = outputOf(command);
      const { findTaskList } = await import('../task-files/task-list/list-file.js');
      const path = await findTaskList(given);
      if (path !== undefined) {
        const { importTaskList } = await import('../task-files/task-list/import-list.js');
        return importTaskList({ ...flags, path }, output);
      }
      const misplaced = (['chain', 'tag'] as const).find((flag) => flags[flag] !== undefined);
      if (misplaced)
        throw new HooklineError(
          'invalid-request',
          `--${misplaced} is for a list, and ${given} is read as a tree of tasks`,
        );
      const { importTasks } = await import('../task-files/import.js');
      await importTasks(given, flags.dryRun === true, output);
    });
}
