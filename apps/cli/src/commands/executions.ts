import { Option } from 'commander';
import type { Command } from 'commander';
import { EXECUTION_STATUSES } from '#contracts';
import { connect } from '#sdk';
import { executionDetail, executionTable } from '../output/execution.js';
import { connectAsUser, limitOption, outputOf, printLatest } from './command.js';

export function addExecutionCommands(program: Command): void {
  const executions = program.command('executions').description('see what hooks did');

  executions
    .command('list')
    .description('list executions')
    .option('--hook <hook>', 'only those of one hook, by name or id')
    .addOption(new Option('--status <status>', 'only those in one status').choices(EXECUTION_STATUSES))
    .option('--subject <subject>', 'only those about one subject')
    .addOption(limitOption())
    .action(
      (
        { limit, ...filter }: { hook?: string; status?: string; subject?: string; limit?: number },
        command: Command,
      ) => {
        const hookline = connect();
        return printLatest(outputOf(command), limit, {
          list: (page) => hookline.executions.list({ ...filter, ...page }),
          describe: executionTable,
          empty: 'No executions.',
        });
      },
    );

  executions
    .command('show <id>')
    .description('show an execution, with the output of each action')
    .action(async (id: string, _flags: object, command: Command) => {
      const execution = await connect().executions.get(id);
      outputOf(command).result(execution, () => executionDetail(execution));
    });

  executions
    .command('cancel <id>')
    .description('cancel an execution, and kill what it is running')
    .action(async (id: string, _flags: object, command: Command) => {
      const execution = await connectAsUser().executions.cancel(id);
      const verb = execution.status === 'cancelled' ? 'Cancelled' : 'Stopping';
      outputOf(command).result(execution, () => `${verb} execution ${id} of ${execution.hookName}.`);
    });

  executions
    .command('retry <id>')
    .description('resume an execution at the action where it stopped')
    .action(async (id: string, _flags: object, command: Command) => {
      const execution = await connectAsUser().executions.retry(id);
      outputOf(command).result(execution, () => `Resumed execution ${id} of ${execution.hookName}.`);
    });
}
