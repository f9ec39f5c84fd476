import type { Complete } from '@bomb.sh/tab';
import tab from '@bomb.sh/tab/commander';
import type { Command } from 'commander';
import { escapePath, globSync } from 'tinyglobby';

const NAMES_A_PATH = /^(files?|path)$/;
const MOST_PATHS = 500;

/** Must be called after every other command has been added. */
export function addCompletionCommand(program: Command): void {
  const { commands } = tab(program, { completionCommandName: 'completion' });
  program.commands
    .find((command) => command.name() === 'completion')
    ?.description('print the completion script for bash, zsh, fish or powershell');
  for (const command of commands.values())
    for (const [name, input] of [...command.arguments, ...command.options])
      if (NAMES_A_PATH.test(name)) input.handler = completePath;
}

/** The word being typed is the last argument. Paths go two levels deep, so that a lone folder does not end the word. */
function completePath(complete: Complete): void {
  const typed = escapePath(process.argv.at(-1) ?? '');
  const paths = globSync([`${typed}*`, `${typed}*/*`], {
    onlyFiles: false,
    expandDirectories: false,
    absolute: typed.startsWith('/'),
  });
  for (const path of paths.slice(0, MOST_PATHS)) complete(path, '');
}
