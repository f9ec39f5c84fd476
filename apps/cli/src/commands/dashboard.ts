import type { Command } from 'commander';
import { signInLink } from '#workspace';
import { connectAsUser, outputOf } from './command.js';

export function addDashboardCommand(program: Command): void {
  program
    .command('dashboard')
    .description(
      "print a link that signs a browser in to the dashboard with your token's rights, once and within an hour",
    )
    .action(async (_flags: object, command: Command) => {
      const hookline = connectAsUser();
      const { url, token, user } = hookline.connection;
      const { token: code, name } = await hookline.call('POST /v1/sign-in-codes', { body: { token } });
      const dashboard = signInLink(url, code, name ?? user);
      outputOf(command).result({ dashboard }, () => dashboard);
    });
}
