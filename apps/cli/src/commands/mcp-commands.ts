import type { Command } from 'commander';

/** Only the agent-spawner has a use for this command, so the help leaves it out. */
export function addMcpCommandsCommand(program: Command): void {
  program
    .command('mcp-commands <command...>', { hidden: true })
    .description("serve a role's allowCommands to its agent, over MCP on stdin and stdout")
    .action(async (commands: string[]) => {
      await (await import('#mcp/commands-server')).serveCommands(commands);
    });
}
