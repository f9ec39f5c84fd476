import type { Command } from 'commander';
import { connect } from '#sdk';
import { brief, table } from '../output/layout.js';
import { paint } from '../output/output.js';
import { addAgentHookCommands } from './agent-hooks.js';
import { outputOf, printAll } from './command.js';

export function addAgentCommands(program: Command): void {
  const group = program
    .command('agents')
    .description("see the agents that hooks can call, and connect agents' own hooks");
  group
    .command('list')
    .description('list agent files and runners, and whether each can run now')
    .action((_flags: object, command: Command) =>
      printAll(outputOf(command), {
        list: connect().agents.list,
        describe: (agents) =>
          table(agents, {
            AGENT: ({ id }) => id,
            AVAILABLE: ({ available }) => (available ? paint.green('yes') : paint.red('no')),
            NOTE: ({ reason, description }) => brief(reason ?? description, 110),
          }),
        empty: 'No agents.',
      }),
    );
  addAgentHookCommands(group);
}
