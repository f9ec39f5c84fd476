import type { Command } from 'commander';
import { CALL_ROLE, canonicalRole } from '#contracts';
import { setting } from '#workspace';

/** Only the agent-spawner has a use for `mcp-commands` and `mcp-relay`, so the help leaves them out. */
export function addMcpCommands(program: Command): void {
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
    .command('mcp-commands <command...>', { hidden: true })
    .description("serve a role's allowCommands to its agent, over MCP on stdin and stdout")
    .action(async (commands: string[]) => {
      await (await import('#mcp/commands-server')).serveCommands(commands);
    });

  program
    .command('mcp-relay <url>', { hidden: true })
    .description("serve one of a session's MCP servers to an agent that takes them only on stdin and stdout")
    .action(async (url: string) => {
      const headers = JSON.parse(setting('RELAY_HEADERS') ?? '{}') as Record<string, string>;
      await (await import('#mcp/relay')).serveRelayed(url, headers);
    });
}
