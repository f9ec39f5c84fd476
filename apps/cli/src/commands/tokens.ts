import { Option } from 'commander';
import type { Command } from 'commander';
import type { NamedToken } from '#access/api';
import { DEFAULT_TOKEN_LIFE, TOKEN_LEVELS } from '#contracts';
import type { TokenLevel } from '#contracts';
import { connect } from '#sdk';
import { table, when } from '../output/layout.js';
import { connectAsUser, outputOf, printAll } from './command.js';

export function addTokenCommands(program: Command): void {
  const tokens = program.command('tokens').description('give people and programs tokens of their own');

  tokens
    .command('create <name>')
    .description('print a new token, once; the history records what it does under this name')
    .addOption(
      new Option('--can <level>', 'read changes nothing; work moves tasks, but defines and runs no hook')
        .choices(TOKEN_LEVELS)
        .makeOptionMandatory(),
    )
    .option('--expires <span>', 'how long it lasts, such as 12h, or "never"', DEFAULT_TOKEN_LIFE)
    .action(async (name: string, flags: { can: TokenLevel; expires: string }, command: Command) => {
      const output = outputOf(command);
      const created = await connectAsUser().tokens.create({ name, ...flags });
      const life = created.expiresAt === undefined ? 'it is revoked' : when(created.expiresAt);
      // Only the token goes to stdout, so that a script can capture it.
      output.result(created, () => created.token);
      if (!output.json)
        output.note(
          `This gives ${name} ${created.can} rights until ${life}. It is not shown again. Use it as HOOKLINE_TOKEN.`,
        );
    });

  tokens
    .command('list')
    .description('list the named tokens')
    .action((_flags: object, command: Command) =>
      printAll(outputOf(command), {
        list: connect().tokens.list,
        describe: tokenTable,
        empty: 'No named tokens. "hookline tokens create NAME --can work" makes one.',
      }),
    );

  tokens
    .command('revoke <name>')
    .description("end a token, with its event streams and its browsers' sign-ins")
    .action(async (name: string, _flags: object, command: Command) => {
      const token = await connectAsUser().tokens.revoke(name);
      outputOf(command).result(token, () =>
        token.events.length > 0
          ? `Revoked token ${token.name}.`
          : `Token ${token.name} has ended already (${token.status}).`,
      );
    });
}

function tokenTable(tokens: NamedToken[]): string {
  return table(tokens, {
    NAME: ({ name }) => name,
    CAN: ({ can }) => can,
    STATUS: ({ status }) => status,
    EXPIRES: ({ expiresAt }) => when(expiresAt) ?? 'never',
    CREATED: ({ createdAt }) => when(createdAt),
    BY: ({ createdBy }) => createdBy,
  });
}
