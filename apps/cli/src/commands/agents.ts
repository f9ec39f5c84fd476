import type { Command } from 'commander';
import { CALL_ROLE, canonicalRole } from '#contracts';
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

  program
    .command('mcp')
    .description("serve Hookline's tools to an agent, over MCP on stdin and stdout")
    .option(
      '--role <role>',
      'for an agent that you start yourself: who acts, and whose inbox it reads',
      CALL_ROLE,
    )
    .action(async ({ role }: { role: string }) => {
      await (await import('../mcp/serve.js')).serveMcp(canonicalRole(role));
    });

  program
    .command('doctor')
    .description("check that this machine has all that the workspace's hooks need")
    .action(async (_flags: object, command: Command) => {
      await (await import('../doctor/doctor.js')).doctor(outputOf(command));
    });
}
