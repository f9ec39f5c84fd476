import { Option } from 'commander';
import type { Command } from 'commander';
import { ATTEMPT_STATUSES, EXECUTION_STATUSES, hasCode, messageOf } from '#contracts';
import type { Execution } from '#engine/api';
import { collect, connect } from '#sdk';
import { counted } from '#sdk/wording';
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
    .command('retry [id]')
    .description('resume an execution at the action where it stopped, or with --status all that ended so')
    .addOption(
      new Option('--status <status>', 'all in this status, oldest first; guards are left out').choices(
        ATTEMPT_STATUSES.filter((ending) => ending !== 'succeeded'),
      ),
    )
    .option('--hook <hook>', 'with --status: only those of one hook')
    .option('--subject <subject>', 'with --status: only those about one subject')
    .option('--latest', 'use the hook as it is now, and not the version that ran')
    .action(
      async (id: string | undefined, flags: { status?: string; latest?: boolean }, command: Command) => {
        const { latest, ...filter } = flags;
        if (id === undefined ? filter.status === undefined : Object.keys(filter).length > 0)
          command.error("error: give either an execution's id, or --status");
        const [output, { executions }] = [outputOf(command), connectAsUser()];
        const version = latest
          ? 'the hook as it is now'
          : 'the version of the hook that ran; --latest uses it as it is now';
        const resumed = ({ executionId, hookName }: Execution): string =>
          `Resumed execution ${executionId} of ${hookName}, with ${version}.`;
        if (id !== undefined) {
          const execution = await executions.retry(id, { latest });
          output.result(execution, () => resumed(execution));
          return;
        }
        // Failed guards are left out: their caller was told of the refusal, and can ask again.
        const { items } = await collect((page) => executions.list({ ...filter, ...page }));
        const retried: Execution[] = [];
        for (const execution of items.filter(({ isGuard }) => !isGuard)) {
          try {
            retried.push(await executions.retry(execution.executionId, { latest }));
            output.text(resumed(execution));
          } catch (error) {
            if (!hasCode(error, 'transition-refused')) throw error;
            output.note(`Left out: ${messageOf(error)}`);
          }
        }
        output.result(retried, () => `Resumed ${counted(retried.length, 'execution')}.`);
      },
    );
}
