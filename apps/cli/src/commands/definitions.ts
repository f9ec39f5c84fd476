import type { Command } from 'commander';
import { connectAsUser, outputOf } from './command.js';

export function addDefinitionCommands(program: Command): void {
  program
    .command('definitions')
    .description('decide which definition files are in force')
    .command('accept')
    .description("put the checkout's definition files in force")
    .action(async (_flags: object, command: Command) => {
      const answer = await connectAsUser().definitions.accept();
      outputOf(command).result(answer, () => {
        const { files, pending } = answer;
        if (pending)
          return 'Accepted. The files go into force when the watcher has read them; see "hookline status".';
        if (files.length === 0) return "The checkout's definition files are in force already.";
        return ['Now in force as in the checkout:', ...files].join('\n  ');
      });
    });
}
