import { Argument } from 'commander';
import type { Command } from 'commander';
import which from 'which';
import { VENDORS } from '#contracts';
import type { Vendor } from '#contracts';
import { Workspace } from '#workspace';
import { outputOf } from './command.js';

const CHANGES = {
  added: "Added Hookline's hooks to",
  kept: "Hookline's hooks are already in",
  removed: "Removed Hookline's hooks from",
  absent: "Hookline's hooks are not in",
};

export function addAgentHookCommands(agents: Command): void {
  agents
    .command('install-hooks')
    .description("have the agents that you start yourself call Hookline's hooks, beside any that you have")
    .addArgument(new Argument('[cli...]', 'default: all').choices(VENDORS))
    .option('--remove', "take Hookline's hooks out again")
    .action(async (named: Vendor[], { remove = false }: { remove?: boolean }, command: Command) => {
      const { installHooks } = await import('../agent-hooks/install.js');
      const clis = [...new Set(named.length > 0 ? named : VENDORS)];
      const installed = await installHooks(Workspace.around(process.cwd()).root, clis, remove);
      const output = outputOf(command);
      output.result(installed, () =>
        installed
          .map(({ path, change, advice }) => `${CHANGES[change]} ${path}${advice ? `\n  ${advice}` : ''}`)
          .join('\n'),
      );
      if (!remove && (await which('hookline', { nothrow: true })) === null)
        output.note('The hooks run "hookline", which is not on your PATH; put it there.');
    });

  agents
    .command('hook')
    .description("answer one call of an agent CLI's hooks: JSON on stdin, and JSON on stdout")
    .addArgument(new Argument('<cli>').choices(VENDORS))
    .action(async (cli: Vendor) => {
      await (await import('../agent-hooks/answer.js')).answerHook(cli);
    });
}
