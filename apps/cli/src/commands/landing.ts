import type { Command } from 'commander';
import { connect } from '#sdk';
import { shortHash } from '#sdk/wording';
import { brief, table } from '../output/layout.js';
import { connectAsUser, outputOf } from './command.js';

export function addLandingCommands(program: Command): void {
  program
    .command('landing')
    .description('see the merge queue')
    .command('list')
    .description('list the approved tasks that have yet to land, in order')
    .action(async (_flags: object, command: Command) => {
      const { items } = await connect().landing.list();
      outputOf(command).result(items, () =>
        items.length === 0
          ? 'No task is waiting to land.'
          : table(items, {
              TASK: ({ subject }) => subject,
              TARGET: ({ target }) => target,
              COMMIT: ({ commitHash }) => commitHash && shortHash(commitHash),
              WAITING: ({ waitingFor }) => brief(waitingFor.text),
              EXECUTION: ({ waitingFor }) => waitingFor.executionId,
            }),
      );
    });

  program
    .command('pause')
    .description('let no task start by itself and none land; what is running goes on')
    .action(async (_flags: object, command: Command) => {
      const answer = await connectAsUser().pause();
      outputOf(command).result(answer, () => 'Paused: no task starts or lands until "hookline resume".');
    });

  program
    .command('resume')
    .description('let tasks start and land again')
    .action(async (_flags: object, command: Command) => {
      const answer = await connectAsUser().resume();
      outputOf(command).result(answer, () =>
        answer.events.length > 0 ? 'Resumed.' : 'Hookline was not paused.',
      );
    });
}
