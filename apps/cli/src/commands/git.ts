import { relative } from 'node:path';
import type { Command } from 'commander';
import { Workspace } from '#workspace';
import { outputOf } from './command.js';

const CHANGES = {
  written: 'Wrote',
  joined: 'Added a line to',
  chained: 'Wrote (and it calls yours, now *.before-hookline)',
  kept: 'Already in',
};

export function addGitCommands(program: Command): void {
  program
    .command('git')
    .description('connect git to Hookline')
    .command('install-hooks')
    .description('have commits, merges, checkouts and pushes become events, beside any hooks that you have')
    .action(async (_flags: object, command: Command) => {
      const { Git, GitHooks } = await import('#git');
      const { root } = Workspace.around(process.cwd());
      const installed = await (await GitHooks.of(new Git(root, new AbortController().signal))).install();
      outputOf(command).result(installed, () =>
        installed.map(({ path, change }) => `${CHANGES[change]} ${relative(process.cwd(), path)}`).join('\n'),
      );
    });
}
