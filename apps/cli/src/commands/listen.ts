import { once } from 'node:events';
import { promisify } from 'node:util';
import type { Command } from 'commander';
import { messageOf } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { connect } from '#sdk';
import { eventLine } from '../output/history.js';
import { outputOf } from './command.js';

export function addListenCommands(program: Command): void {
  program
    .command('listen <name> <patterns...>')
    .description('print each matching event once, going on from where the listener of that name stopped')
    .option('--from-beginning', 'if the name is new, start with the oldest event')
    .action(
      async (
        name: string,
        patterns: string[],
        { fromBeginning }: { fromBeginning?: boolean },
        command: Command,
      ) => {
        const output = outputOf(command);
        // An event counts as delivered only once the pipe has taken it, so a slow reader slows the listener.
        const write = promisify(process.stdout.write.bind(process.stdout)) as (text: string) => Promise<void>;
        const print = (event: HooklineEvent): Promise<void> =>
          write(`${output.json ? JSON.stringify(event) : eventLine(event)}\n`);
        const listener = connect().listen(name, patterns, print, {
          from: fromBeginning ? 'beginning' : 'now',
          onError: (error) => {
            output.note(messageOf(error));
          },
        });
        await listener.ready;
        output.note(`Listening as ${name}.`);
        await Promise.race([listener.done, once(process, 'SIGINT'), once(process, 'SIGTERM')]);
        await listener.close();
      },
    );

  program
    .command('listeners')
    .description('manage named listeners; "hookline status" shows them')
    .command('delete <name>')
    .description("forget a listener's place and its parked events")
    .action(async (name: string, _flags: object, command: Command) => {
      outputOf(command).result(await connect().listeners.delete(name), () => `Deleted listener ${name}.`);
    });
}
