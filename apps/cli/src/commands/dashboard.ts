import type { Command } from 'commander';
import { SignInTokens } from '#workspace';
import { connectAsUser, outputOf } from './command.js';

export function addDashboardCommand(program: Command): void {
  program
    .command('dashboard')
    .description('print a link that signs a browser in to the dashboard, good for an hour')
    .action(async (_flags: object, command: Command) => {
      const hookline = connectAsUser();
      const { url, token, user } = hookline.connection;
      // A link made with another token than the admin's would fail only in the browser.
      await hookline.signIn(token);
      const dashboard = new SignInTokens(token).link(url, user);
      outputOf(command).result({ dashboard }, () => dashboard);
    });
}
